package main

import (
	"bufio"
	"encoding/json"
	"io"
	"iter"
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
