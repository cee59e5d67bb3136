package model

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
)

// A session is a stage, ready to score on a provider.
type session struct {
	stage
	provider provider
	graph    *graph
	batcher  *batcher // nil on the CPU
}

func openSession(b *bundle, st stage, p provider, threads int, log *slog.Logger) (*session, error) {
	files := p.files(st)
	g, err := loadGraph(b, files, p, threads)
	if err != nil {
		return nil, err
	}
	s := &session{stage: st, provider: p, graph: g}
	if p.batchTokens > 0 {
		s.batcher = newBatcher(g, p.batchTokens, log)
	}
	if err := s.warmUp(b.encode("word")[0]); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %v: %w", b.label, files, err), s.close())
	}
	return s, nil
}

// warmUp proves the session, since a GPU's missing libraries and a graph's wrong
// shapes show only in a run. A device also gets its tallest batch and its
// widest, so that it reserves memory and builds kernels before any edit waits.
func (s *session) warmUp(token int64) error {
	ctx := context.Background()
	if _, err := s.start(ctx, []int64{token})(); err != nil {
		return err
	}
	for _, width := range []int{frameTokens + 1, s.Window} {
		w := slices.Repeat(window{token}, width-frameTokens)
		if _, err := s.highest(ctx, slices.Repeat([]window{w}, s.provider.batchTokens/width))(); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) close() error {
	if s.batcher != nil {
		s.batcher.close()
	}
	return s.graph.Destroy()
}

// start promises a text's score, which is zero if it has no token.
func (s *session) start(ctx context.Context, ids []int64) promise {
	return s.highest(ctx, cut(ids, s.Window-frameTokens))
}

// highest promises the highest score of some windows.
func (s *session) highest(ctx context.Context, windows []window) promise {
	logits := make([]promise, len(windows))
	for i, w := range windows {
		logits[i] = s.read(ctx, w)
	}
	return func() (score float64, _ error) {
		for _, await := range logits {
			logit, err := await()
			if err != nil {
				return 0, fmt.Errorf("run the model: %w", err)
			}
			if math.IsNaN(logit) {
				return 0, errors.New("run the model: a score is not a number")
			}
			score = max(score, sigmoid(s.Calibration.Slope*logit+s.Calibration.Intercept))
		}
		return score, nil
	}
}

// read promises a window's logit. A device starts on it at once, and the CPU when it is awaited.
func (s *session) read(ctx context.Context, w window) promise {
	if s.batcher != nil {
		return s.batcher.submit(ctx, w)
	}
	return func() (float64, error) {
		// A window takes a fraction of a second, so none is stopped halfway.
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		logits, err := s.graph.run([]window{w})
		if err != nil {
			return 0, err
		}
		return float64(logits[0]), nil
	}
}
