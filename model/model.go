// Package model scores text for promotional tone, with ONNX Runtime.
//
// A model is loaded from a bundle: a folder with a manifest, a tokenizer and
// ONNX graphs, each verified by its checksum. One bundle is embedded. On the
// CPU a text's score depends on the text and the bundle alone, never on the
// texts scored with it; on a GPU those can change its rounding.
package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"sync"
)

// Options say what to load, and where to run it. The zero value is ready to use.
type Options struct {
	// Dir is a bundle's folder. The default is the embedded bundle.
	Dir string
	// Provider is "cpu", "cuda" or the default, "auto", which takes CUDA where it loads.
	Provider string
	// Runtime is the ONNX Runtime library. The default is $PUFFWATCH_ONNXRUNTIME,
	// or else ../lib/puffwatch/libonnxruntime.so from the executable. A process
	// keeps the first library that it loads.
	Runtime string
	// Threads is how many threads one call of Score may use. The default follows the CPU quota.
	Threads int
	// Logger is told which provider was taken. The default is silence.
	Logger *slog.Logger
}

// A Model is a loaded bundle. It is safe for concurrent use.
type Model struct {
	bundle *bundle

	mu      sync.RWMutex // Close waits for the calls of Score in flight
	closed  bool
	encoder *session
	screen  *session // nil if the bundle has none
}

// Open loads a bundle. The caller must Close the Model.
func Open(opts Options) (*Model, error) {
	provider := cmp.Or(opts.Provider, auto)
	if !slices.Contains([]string{auto, cpu, cuda}, provider) {
		return nil, fmt.Errorf("unknown provider %q: use auto, cpu or cuda", provider)
	}
	b, err := readBundle(opts.Dir)
	if err != nil {
		return nil, err
	}
	if err := loadRuntime(opts.Runtime); err != nil {
		return nil, err
	}
	threads := opts.Threads
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	log := cmp.Or(opts.Logger, slog.New(slog.DiscardHandler)).With("model", b.id)

	m := &Model{bundle: b}
	if m.encoder, err = openEncoder(b, provider, threads, log); err != nil {
		return nil, err
	}
	if b.Screen != nil {
		// A screen is too small to gain from a GPU or from threads.
		if m.screen, err = openSession(b, b.Screen.stage, cpu, 1); err != nil {
			return nil, errors.Join(err, m.Close())
		}
	}
	return m, nil
}

func openEncoder(b *bundle, provider string, threads int, log *slog.Logger) (*session, error) {
	if provider != cpu {
		s, err := openSession(b, b.Encoder, cuda, threads)
		if err == nil {
			log.Info("model loaded", "provider", cuda)
			return s, nil
		}
		if provider == cuda {
			return nil, fmt.Errorf(`cannot use CUDA (install ONNX Runtime's GPU build with CUDA and cuDNN, or set provider = "cpu"): %w`, err)
		}
		log.Debug("CUDA did not load", "error", err)
	}
	s, err := openSession(b, b.Encoder, cpu, threads)
	if err == nil {
		log.Info("model loaded", "provider", cpu, "threads", threads)
	}
	return s, err
}

// Close frees the model, once the calls of Score in flight have returned.
func (m *Model) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return nil
	}
	m.closed = true
	err := m.encoder.graph.Destroy()
	if m.screen != nil {
		err = errors.Join(err, m.screen.graph.Destroy())
	}
	return err
}

// ID names the bundle in at most 64 bytes. It changes with anything that could change a score or a threshold.
func (m *Model) ID() string { return m.bundle.id }

// Provider is where the model runs: "cpu" or "cuda".
func (m *Model) Provider() string { return m.encoder.provider }

// Covers reports whether the model was trained for a language, such as "en".
func (m *Model) Covers(language string) bool { return slices.Contains(m.bundle.Languages, language) }

// ReadsDocuments reports whether the model expects a document's whole prose as
// one text, in place of its passages one by one.
func (m *Model) ReadsDocuments() bool { return m.bundle.Unit == unitDocument }

// Score returns how promotional each text is, from 0 to 1. A passage too long
// for the model is read in windows, and takes their highest score; a document
// is cut short. A blank text scores zero.
func (m *Model) Score(ctx context.Context, texts []string) ([]float64, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.closed {
		return nil, errors.New("model is closed")
	}
	ids := make([][]int64, len(texts))
	for i, text := range texts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		ids[i] = m.bundle.encode(text)
	}
	scores := make([]float64, len(texts))
	if m.screen != nil {
		if err := m.screen.score(ctx, ids, scores); err != nil {
			return nil, err
		}
		for i, score := range scores {
			if score < m.bundle.Screen.Pass {
				ids[i] = nil
			}
		}
	}
	if err := m.encoder.score(ctx, ids, scores); err != nil {
		return nil, err
	}
	return scores, nil
}
