package stream_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/puffwatch/puffwatch/stream"
)

// epoch is when every synctest bubble starts, in Unix milliseconds.
const epoch = 946684800000

// A server speaks real HTTP over pipes, so that tests run on synctest's clock.
// It answers the nth request with its nth reply, and the rest with its last.
type server struct {
	client *stream.Client
	conns  chan net.Conn

	mu       sync.Mutex
	requests []request
}

type request struct {
	id, since, agent, query string
	at                      time.Duration // since the epoch
}

func serve(t *testing.T, replies ...http.HandlerFunc) *server {
	s := &server{client: &stream.Client{URL: "http://relay.test/rc", UserAgent: "test/1"}, conns: make(chan net.Conn)}
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		s.conns <- far
		return near, nil
	}}
	s.client.SetTransport(transport)
	web := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		reply := replies[min(len(s.requests), len(replies)-1)]
		s.requests = append(s.requests, request{
			r.Header.Get("Last-Event-ID"), r.URL.Query().Get("since"), r.UserAgent(), r.URL.RawQuery,
			time.Since(time.UnixMilli(epoch)),
		})
		s.mu.Unlock()
		reply(w, r)
	})}
	go func() { _ = web.Serve(s) }()
	t.Cleanup(func() {
		synctest.Wait()
		web.Close()
	})
	return s
}

func (s *server) Accept() (net.Conn, error) {
	if conn, ok := <-s.conns; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}
func (s *server) Close() error   { close(s.conns); return nil }
func (s *server) Addr() net.Addr { return &net.TCPAddr{} }

// run follows the server for d, and returns the requests made so far.
func (s *server) run(t *testing.T, from stream.Cursor, h stream.Handler, d time.Duration) []request {
	t.Helper()
	ctx, cancel := context.WithTimeoutCause(t.Context(), d, errors.New("a custom cause"))
	defer cancel()
	began := time.Now()
	if err := s.client.Run(ctx, from, h); !errors.Is(err, context.DeadlineExceeded) || time.Since(began) != d {
		t.Fatalf("Run returned %v after %v, want the context's error after %v", err, time.Since(began), d)
	}
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}

func send(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(w, text)
	w.(http.Flusher).Flush()
}

// closes sends text and ends cleanly.
func closes(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { send(w, text) }
}

// breaks sends text and drops the connection.
func breaks(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		send(w, text)
		panic(http.ErrAbortHandler)
	}
}

// stays sends text and then nothing.
func stays(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		send(w, text)
		<-r.Context().Done()
	}
}

func hangs(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func refuses(status int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
	}
}

func editData(revision, ms int64) string {
	return fmt.Sprintf(`{"meta":{"dt":%q},"wiki":"enwiki","type":"edit","title":"A","revision":{"new":%d}}`,
		time.UnixMilli(ms).UTC().Format(time.RFC3339Nano), revision)
}

// message is an event that the first data centre took at the epoch plus ms.
func message(ms int64, data string) string {
	return fmt.Sprintf("event: message\n"+`id: [{"topic":"eqiad","partition":0,"timestamp":%d},{"topic":"codfw","partition":0,"offset":-1}]`+
		"\ndata: %s\n\n", epoch+ms+1, data)
}

// edit is revision n, made n milliseconds after the epoch.
func edit(n int64) string { return message(n, editData(n, epoch+n)) }

// idAfter is the Last-Event-ID that follows message(ms) on a stream followed from the epoch.
func idAfter(ms int64) string {
	return fmt.Sprintf(`[{"topic":"eqiad","partition":0,"timestamp":%d},{"topic":"codfw","partition":0,"timestamp":%d}]`,
		epoch+ms+1-60_000, epoch-60_000)
}

// A recorder accepts every event that before, if set, does not fail.
type recorder struct {
	before    func(stream.Event) error
	events    []stream.Event
	revisions []int64
	skipped   []string
	cursor    stream.Cursor
}

func (r *recorder) Event(_ context.Context, e stream.Event, after stream.Cursor) error {
	if r.before != nil {
		if err := r.before(e); err != nil {
			return err
		}
	}
	r.events, r.revisions, r.cursor = append(r.events, e), append(r.revisions, e.Revision), after
	return nil
}

func (r *recorder) Skipped(reason string) { r.skipped = append(r.skipped, reason) }

func bubble(t *testing.T, name string, f func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, f) })
}
