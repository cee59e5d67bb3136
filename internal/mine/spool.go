package mine

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"slices"
)

// spoolMemory is how much of a spool stays in memory before it goes to a file.
const spoolMemory = 4 << 20

// A spool holds the texts of one page of an export, which cannot be read twice.
// Each is kept as its difference from the one before, so nearly every history
// fits in memory, and the rest overflow to a temporary file.
type spool struct {
	last  []byte   // the latest text added
	tail  []byte   // the records that are not in the file
	file  *os.File // nil until needed; already unlinked
	filed int64    // the bytes in it
}

// A record is these four numbers and then Size bytes, which replace all of the
// previous text but its first Prefix and last Suffix bytes.
type record struct{ ID, Prefix, Suffix, Size int64 }

func (s *spool) add(id int64, text []byte) error {
	prefix := commonPrefix(s.last, text)
	suffix := commonSuffix(s.last[prefix:], text[prefix:])
	middle := text[prefix : len(text)-suffix]
	s.last = slices.Replace(s.last, prefix, len(s.last)-suffix, middle...)
	s.tail, _ = binary.Append(s.tail, binary.NativeEndian, record{id, int64(prefix), int64(suffix), int64(len(middle))})
	if s.tail = append(s.tail, middle...); len(s.tail) < spoolMemory {
		return nil
	}
	if err := s.overflow(); err != nil {
		return fmt.Errorf("hold a long history: %w: set TMPDIR to a folder with room", err)
	}
	return nil
}

func (s *spool) overflow() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "puffwatch"); err != nil {
			return err
		}
		if err := os.Remove(s.file.Name()); err != nil { // so that a kill leaves nothing
			return err
		}
	}
	n, err := s.file.Write(s.tail)
	s.filed, s.tail = s.filed+int64(n), s.tail[:0]
	return err
}

func (*spool) local() bool { return true }

func (s *spool) read(ctx context.Context, ids []int64, got func(int64, string) error) error {
	wanted := make(map[int64]bool, len(ids))
	for _, id := range ids {
		wanted[id] = true
	}
	var records io.Reader = bytes.NewReader(s.tail)
	if s.file != nil {
		records = io.MultiReader(bufio.NewReaderSize(io.NewSectionReader(s.file, 0, s.filed), 64<<10), records)
	}
	var text, middle []byte
	for len(wanted) > 0 && ctx.Err() == nil {
		var r record
		err := binary.Read(records, binary.NativeEndian, &r)
		if err == nil {
			middle = slices.Grow(middle[:0], int(r.Size))[:r.Size]
			_, err = io.ReadFull(records, middle)
		}
		if err != nil {
			return fmt.Errorf("read a history back: %w", err)
		}
		text = slices.Replace(text, int(r.Prefix), len(text)-int(r.Suffix), middle...)
		if wanted[r.ID] {
			delete(wanted, r.ID)
			if err := got(r.ID, string(text)); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (s *spool) close() {
	if s.file != nil {
		s.file.Close()
	}
}

// block is how many bytes are compared at a time, at the speed of memory.
const block = 256

func commonPrefix(a, b []byte) (n int) {
	limit := min(len(a), len(b))
	for n+block <= limit && bytes.Equal(a[n:n+block], b[n:n+block]) {
		n += block
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

func commonSuffix(a, b []byte) (n int) {
	limit := min(len(a), len(b))
	for n+block <= limit && bytes.Equal(a[len(a)-n-block:len(a)-n], b[len(b)-n-block:len(b)-n]) {
		n += block
	}
	for n < limit && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
