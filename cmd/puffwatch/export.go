package main

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"github.com/spf13/cobra"

	"github.com/puffwatch/puffwatch/internal/store"
)

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export WHAT",
		Short: "Write what the store holds as JSON Lines",
		RunE: func(cmd *cobra.Command, _ []string) error {
			var names []string
			for _, sub := range cmd.Commands() {
				names = append(names, sub.Name())
			}
			return fmt.Errorf("say what to export: one of %s", strings.Join(names, ", "))
		},
	}
	cmd.AddCommand(
		exportOf(a, "scores", "Every scored revision", (*store.Store).Scores),
		exportOf(a, "tags", "Every addition and removal of a tag", (*store.Store).TagEvents),
		setExportOf(a, "sets", "The WikiEvolve samples, a row for each", (*store.Store).Samples),
		setExportOf(a, "passages", "The passages that changed when a set's tags were removed", (*store.Store).PassageChanges),
		exportOf(a, "set-aside", "The revisions that were given up on, and why", (*store.Store).Aside),
	)
	return cmd
}

func exportOf[T any](a *app, name, short string, rows func(*store.Store, context.Context) iter.Seq2[T, error]) *cobra.Command {
	return &cobra.Command{
		Use:   name,
		Short: short,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withStore(cmd.Context(), func(s *store.Store) error {
				return writeRows(cmd.OutOrStdout(), rows(s, cmd.Context()))
			})
		},
	}
}

func setExportOf[T any](a *app, name, short string, rows func(*store.Store, context.Context, store.SetFilter) iter.Seq2[T, error]) *cobra.Command {
	var filter store.SetFilter
	cmd := exportOf(a, name, short, func(s *store.Store, ctx context.Context) iter.Seq2[T, error] { return rows(s, ctx, filter) })
	cmd.Flags().BoolVar(&filter.Open, "open", false, "also what could yet be reverted")
	cmd.Flags().BoolVar(&filter.Strict, "strict", false, "leave out negatives whose prose is all but the positive's")
	return cmd
}
