package bot

import (
	"context"
	"math"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/puffwatch/puffwatch/internal/store"
)

// probeTimeout bounds a look at the store for /metrics or /healthz.
const probeTimeout = 3 * time.Second

type metrics struct {
	registry *prometheus.Registry

	skipped, processed, tagEvents *prometheus.CounterVec
}

func newMetrics(s *store.Store) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	register := promauto.With(prometheus.WrapRegistererWithPrefix("puffwatch_", registry))
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return register.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	queue := func(name, help string, pick func(waiting, aside int) int) {
		register.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 {
			ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
			defer cancel()
			waiting, aside, err := s.Depth(ctx)
			if err != nil {
				return math.NaN()
			}
			return float64(pick(waiting, aside))
		})
	}
	queue("queue_depth", "Revisions that wait to be processed.", func(waiting, _ int) int { return waiting })
	queue("queue_set_aside", "Revisions that were given up on.", func(_, aside int) int { return aside })
	return &metrics{
		registry:  registry,
		skipped:   counter("events_skipped_total", "Stream events that were not processed.", "reason"),
		processed: counter("revisions_processed_total", "Revisions whose results were stored.", "wiki"),
		tagEvents: counter("tag_events_total", "Tags added and removed.", "wiki", "action"),
	}
}
