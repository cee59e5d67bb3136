package bot

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// metrics holds what the daemon counts as it goes. What can be read at any
// time is in [gauges].
type metrics struct {
	registry *prometheus.Registry

	skipped, processed, tagEvents, requests, passages *prometheus.CounterVec
	inference, delay                                  prometheus.Histogram
	scores                                            *prometheus.HistogramVec
}

func newMetrics(b *Bot) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	prefixed := prometheus.WrapRegistererWithPrefix("puffwatch_", registry)
	prefixed.MustRegister(gauges{b})
	register := promauto.With(prefixed)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return register.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	seconds := func(name, help string) prometheus.Histogram {
		return register.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: []float64{0.001, 0.01, 0.1, 0.25, 0.5, 1, 2, 5, 15, 60, 600}})
	}
	return &metrics{
		registry:  registry,
		skipped:   counter("events_skipped_total", "Stream events that were not processed.", "reason"),
		processed: counter("revisions_processed_total", "Revisions whose results were stored.", "wiki"),
		tagEvents: counter("tag_events_total", "Tags added and removed.", "wiki", "action"),
		requests:  counter("api_requests_total", "Requests to a wiki's API, by result.", "wiki", "result"),
		passages:  counter("passages_total", "Texts scored, by whether the cache had them.", "cache"),
		inference: seconds("inference_seconds", "Time in the model, for each call."),
		delay:     seconds("edit_to_score_seconds", "Time from a revision entering the queue to its stored result."),
		scores: register.NewHistogramVec(prometheus.HistogramOpts{
			Name: "score", Help: "Scores of revisions.", Buckets: []float64{0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99},
		}, []string{"wiki"}),
	}
}

// scored observes one call of the judge.
func (m *metrics) scored(cached, fresh int, took time.Duration) {
	m.passages.WithLabelValues("hit").Add(float64(cached))
	m.passages.WithLabelValues("miss").Add(float64(fresh))
	if fresh > 0 {
		m.inference.Observe(took.Seconds())
	}
}

// gauges reads the daemon's state for each scrape.
type gauges struct{ *Bot }

func (gauges) Describe(chan<- *prometheus.Desc) {} // which ones there are depends on the store

func (g gauges) Collect(out chan<- prometheus.Metric) {
	gauge := func(name, help string, value float64, labels prometheus.Labels) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, labels), prometheus.GaugeValue, value)
	}
	truth := map[bool]float64{true: 1}
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()

	judge, done := g.models.Borrow()
	gauge("model_info", "The model in service.", 1, prometheus.Labels{"model": judge.Model().ID(), "provider": judge.Model().Provider()})
	gauge("model_fallback", "Whether a GPU's runtime is installed, and the model fell back to the CPU.", truth[judge.Model().Fallback() != nil], nil)
	done()
	gauge("healthy", "Whether /healthz passes.", truth[len(g.faults(ctx)) == 0], nil)
	gauge("active", "Whether this daemon holds the store's lease.", truth[g.lease.held.Load()], nil)
	if g.lease.held.Load() {
		gauge("stream_lag_seconds", "The age of the stream's latest event.", g.pulse.position.age().Seconds(), nil)
	}

	status, err := g.store.Status(ctx)
	if err != nil {
		return
	}
	gauge("queue_depth", "Revisions that wait to be processed.", float64(status.Waiting), nil)
	gauge("queue_age_seconds", "How long the oldest new revision has waited.", time.Since(status.OldestFresh).Seconds(), nil)
	gauge("queue_set_aside", "Revisions that were given up on.", float64(status.Aside), nil)
	gauge("queue_visits", "Pages that wait to be looked at.", float64(status.Visits), nil)
	gauge("gaps_open", "Gaps in the stream that are being filled.", float64(status.OpenGaps), nil)
	gauge("gaps_lost", "Gaps in the stream that could not be filled.", float64(status.LostGaps), nil)
	for _, w := range g.cfg.Wikis {
		if at, err := g.store.ReportedAt(ctx, w.ID); err == nil && w.Publish {
			gauge("last_post_timestamp_seconds", "When the wiki's report was last known to be current; 0 for never.",
				float64(max(0, at.Unix())), prometheus.Labels{"wiki": w.ID})
		}
	}
}
