package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strings"
	"text/tabwriter"
)

// newEncoder writes JSON Lines, and leaves < > & as they are.
func newEncoder(w io.Writer) *json.Encoder {
	e := json.NewEncoder(w)
	e.SetEscapeHTML(false)
	return e
}

// writeRows writes every row as a line of JSON.
func writeRows[T any](w io.Writer, rows iter.Seq2[T, error]) error {
	buffered := bufio.NewWriter(w)
	e := newEncoder(buffered)
	for row, err := range rows {
		if err == nil {
			err = e.Encode(row)
		}
		if err != nil {
			return err
		}
	}
	return buffered.Flush()
}

// mapRows yields each row converted, and every error.
func mapRows[T, U any](rows iter.Seq2[T, error], convert func(T) U) iter.Seq2[U, error] {
	return func(yield func(U, error) bool) {
		for row, err := range rows {
			if !yield(convert(row), err) {
				return
			}
		}
	}
}

// formatTable lays out rows in columns under a title, with an empty line after.
func formatTable(title string, rows [][]string) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	for _, row := range rows {
		fmt.Fprintln(w, strings.Join(row, "\t")+"\t")
	}
	w.Flush()
	return title + "\n" + text.String() + "\n"
}
