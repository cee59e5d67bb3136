package stream

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

const (
	maxEventSize = 1 << 20 // real events stay under 10 KiB
	oversized    = "oversized"
)

var (
	errOversized = fmt.Errorf("larger than the limit of %d MiB", maxEventSize>>20)
	errTorn      = errors.New("the connection ended inside an event")
)

// A framer stands between the connection and the SSE client, which would
// deliver the first half of a torn event, and fail for ever on a huge one.
// It passes on an event only once its closing blank line has arrived, and puts
// an event of the kind oversized, with the same id, in the place of a huge one.
type framer struct {
	io.Closer
	lines *bufio.Reader
	ready bytes.Buffer
}

func wholeEvents(body io.ReadCloser) io.ReadCloser {
	return &framer{Closer: body, lines: bufio.NewReaderSize(body, maxEventSize)}
}

func (f *framer) Read(p []byte) (int, error) {
	for f.ready.Len() == 0 {
		if err := f.readEvent(); err != nil {
			f.ready.Reset()
			return 0, err
		}
	}
	return f.ready.Read(p)
}

func (f *framer) readEvent() error {
	var id []byte
	for size := 0; ; {
		line, err := f.lines.ReadSlice('\n')
		long := errors.Is(err, bufio.ErrBufferFull)
		for size += len(line); errors.Is(err, bufio.ErrBufferFull); size += len(line) {
			line, err = f.lines.ReadSlice('\n')
		}
		line = bytes.TrimRight(line, "\r\n")
		switch {
		case errors.Is(err, io.EOF) && size > 0:
			return errTorn
		case err != nil:
			return err
		case long:
		case bytes.HasPrefix(line, []byte(":")) && f.ready.Len() == 0 && size <= maxEventSize:
			return nil // a heartbeat, which needs no blank line
		case len(line) == 0:
			if size > maxEventSize {
				f.ready.Reset()
				fmt.Fprintf(&f.ready, "event: %s\n%s", oversized, id)
			}
			if f.ready.Len() > 0 {
				f.ready.WriteByte('\n')
			}
			return nil
		default:
			if bytes.HasPrefix(line, []byte("id:")) {
				id = fmt.Appendf(id[:0], "%s\n", line)
			}
			if size <= maxEventSize {
				f.ready.Write(line)
				f.ready.WriteByte('\n')
			}
		}
	}
}
