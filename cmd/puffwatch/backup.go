package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/puffwatch/puffwatch/internal/setup"
)

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy one snapshot of the store to a new SQLite file, while the daemon runs",
		Args:  oneFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.requireStore(); err != nil {
				return err
			}
			s, err := setup.Store(cmd.Context(), a.cfg)
			if err != nil {
				return err
			}
			defer s.Close()
			return s.Backup(interruptible(cmd.Context()), args[0])
		},
	}
}

func (a *app) restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "restore FILE",
		Short: "Fill an empty store, of either kind, from a backup",
		Args:  oneFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := setup.Store(cmd.Context(), a.cfg)
			if err != nil {
				return err
			}
			defer s.Close()
			return s.Restore(interruptible(cmd.Context()), args[0])
		},
	}
}

func oneFile(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New("name one file")
	}
	return nil
}
