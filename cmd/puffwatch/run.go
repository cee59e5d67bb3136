package main

import (
	"github.com/spf13/cobra"

	"github.com/puffwatch/puffwatch/bot"
	"github.com/puffwatch/puffwatch/internal/setup"
	"github.com/puffwatch/puffwatch/internal/store"
)

func (a *app) runCommand() *cobra.Command {
	var retry bool
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Watch the configured wikis, and keep their reports current",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := interruptible(cmd.Context())
			if _, err := setup.UserAgent(a.cfg); err != nil { // before a store is made
				return err
			}
			b, err := bot.Open(cmd.Context(), a.cfg, a.log)
			if err != nil {
				return err
			}
			defer b.Close()
			if retry {
				if err := a.withStore(ctx, func(s *store.Store) error { return s.Revive(ctx) }); err != nil {
					return err
				}
			}
			return b.Run(ctx)
		},
	}
	cmd.Flags().BoolVar(&retry, "retry", false, "first put the revisions that were set aside back in the queue")
	return cmd
}
