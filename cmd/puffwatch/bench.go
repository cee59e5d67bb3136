package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/puffwatch/puffwatch/internal/setup"
	"github.com/puffwatch/puffwatch/model"
)

// articlePassages is about how many passages an article has.
const articlePassages = 32

type benchFlags struct {
	model, provider string
	duration        time.Duration
	jsonl, passages bool
}

func (a *app) benchCommand() *cobra.Command {
	var f benchFlags
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Measure the model's speed on the provider at hand",
		Long: `Bench has the encoder read made-up passages, with no screen or cache before it.
The daemon scores many times more, since those two spare the encoder most passages.`,
		Example: "  puffwatch bench --provider cuda --time 10s",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.bench(cmd.Context(), cmd.OutOrStdout(), f) },
	}
	cmd.Flags().StringVar(&f.model, "model", "", "use the bundle in this `folder`")
	cmd.Flags().StringVar(&f.provider, "provider", "", "use the provider of this `name`, in place of the configured one")
	cmd.Flags().DurationVar(&f.duration, "time", 3*time.Second, "how long to keep up each load")
	cmd.Flags().BoolVar(&f.jsonl, "jsonl", false, "write a row of JSON for each load")
	cmd.Flags().BoolVar(&f.passages, "passages", false, "only print the passages, one a line, to measure another program on")
	return cmd
}

func (a *app) bench(ctx context.Context, out io.Writer, f benchFlags) error {
	passages := madeUpPassages(16 * articlePassages)
	if f.passages {
		_, err := fmt.Fprintln(out, strings.Join(passages, "\n"))
		return err
	}
	options := setup.ModelOptions(a.cfg, a.log)
	options.Dir, options.Provider, options.Unscreened = cmp.Or(f.model, options.Dir), cmp.Or(f.provider, options.Provider), true
	m, err := model.Open(options)
	if err != nil {
		return err
	}
	defer m.Close()

	table := [][]string{{"callers", "passages a call", "passages/s", "tokens/s", "p50 ms", "p90 ms", "p99 ms"}}
	for _, l := range []load{{1, 1}, {1, articlePassages}, {2 * runtime.GOMAXPROCS(0), articlePassages}} {
		s, err := l.measure(ctx, m, passages, f.duration)
		if err == nil && f.jsonl {
			err = newEncoder(out).Encode(s)
		}
		if err != nil {
			return err
		}
		table = append(table, strings.Fields(fmt.Sprintf("%d %d %.0f %.0f %.1f %.1f %.1f", s.Callers, s.PerCall, s.Passages, s.Tokens, s.P50, s.P90, s.P99)))
	}
	if !f.jsonl {
		_, err = io.WriteString(out, formatTable(m.ID()+" on "+m.Provider(), table))
	}
	return err
}

// A load is some callers, each of which calls again as soon as it has its scores.
type load struct {
	Callers int `json:"callers"`
	PerCall int `json:"passages_per_call"`
}

// A speed is what a load got, by the clock. The percentiles are of its calls.
type speed struct {
	Provider string `json:"provider"`
	load
	Passages float64 `json:"passages_per_second"`
	Tokens   float64 `json:"tokens_per_second"`
	P50      float64 `json:"p50_ms"`
	P90      float64 `json:"p90_ms"`
	P99      float64 `json:"p99_ms"`
}

// measure keeps up the load for a time, and for at least one call by each caller.
func (l load) measure(ctx context.Context, m *model.Model, passages []string, duration time.Duration) (speed, error) {
	calls := slices.Collect(slices.Chunk(passages, l.PerCall))
	sizes := make([]int, len(calls))
	for i, passage := range passages {
		sizes[i/l.PerCall] += m.Tokens(passage)
	}
	var (
		mu     sync.Mutex
		took   []time.Duration
		tokens int
	)
	start := time.Now()
	g, ctx := errgroup.WithContext(ctx)
	for caller := range l.Callers {
		g.Go(func() error {
			for n := caller; n == caller || time.Since(start) < duration; n++ {
				called := time.Now()
				if _, err := m.Score(ctx, calls[n%len(calls)]); err != nil {
					return err
				}
				mu.Lock()
				took, tokens = append(took, time.Since(called)), tokens+sizes[n%len(calls)]
				mu.Unlock()
			}
			return nil
		})
	}
	if err := g.Wait(); err != nil {
		return speed{}, err
	}
	seconds := time.Since(start).Seconds()
	slices.Sort(took)
	percentile := func(p int) float64 { return took[len(took)*p/100].Seconds() * 1000 }
	return speed{m.Provider(), l, float64(len(took)*l.PerCall) / seconds, float64(tokens) / seconds, percentile(50), percentile(90), percentile(99)}, nil
}

// madeUpPassages returns the same passages every time. Like a wiki's, many are short and a few long.
func madeUpPassages(n int) []string {
	sentences := []string{
		"The town lies on the east bank of the river, 14 kilometres from its mouth.",
		"She studied metallurgy in Kraków, and joined the company in 1987.",
		"Its award-winning platform empowers businesses with seamless, best-in-class analytics.",
		"The second album was recorded over three weeks, and released the following spring.",
		"After the treaty of 1648 the estate passed to a younger branch of the family, which sold it.",
		"The larvae feed on the leaves of several species of Eucalyptus.",
		"He is widely regarded as a visionary leader and a passionate innovator.",
		"The club was relegated on goal difference, having won only five of its 38 matches.",
	}
	random := rand.New(rand.NewPCG(1, 1))
	passages := make([]string, n)
	for i := range passages {
		parts := make([]string, min(1+int(3*random.ExpFloat64()), 9))
		for j := range parts {
			parts[j] = sentences[random.IntN(len(sentences))]
		}
		passages[i] = strings.Join(parts, " ")
	}
	return passages
}
