package model

import (
	"context"
	"errors"
	"fmt"
	"math"

	ort "github.com/yalue/onnxruntime_go"
	processor "golang.org/x/sys/cpu"

	"github.com/puffwatch/puffwatch/internal/tokenizer"
)

// The providers.
const (
	auto = "auto"
	cpu  = "cpu"
	cuda = "cuda"
)

// batchTokens is the size of a batch, by provider. The CPU reads one window at
// a time, and a CPU graph may take no more: in int8 it scales its activations
// over the whole batch, which would make a score depend on its neighbours.
var batchTokens = map[string]int{cpu: 0, cuda: 16384}

// A session is a stage, loaded into ONNX Runtime.
type session struct {
	stage
	provider  string
	tokenizer *tokenizer.Tokenizer
	graph     *ort.DynamicAdvancedSession
}

// openSession loads a stage and proves it on a word, since a GPU's missing
// libraries and a graph's wrong shapes show only in a run.
func openSession(b *bundle, st stage, provider string, threads int) (*session, error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer options.Destroy() //nolint:errcheck // fails only if destroyed already
	if err := configure(options, provider, threads); err != nil {
		return nil, err
	}
	files, ok := st.Graphs[provider]
	if !ok {
		files = st.Graphs[cpu]
	}
	data, err := b.read(files...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.label, err)
	}
	s := &session{stage: st, provider: provider, tokenizer: b.tokenizer}
	s.graph, err = ort.NewDynamicAdvancedSessionWithONNXData(data, []string{"input_ids", "attention_mask"}, []string{"logits"}, options)
	if err != nil {
		return nil, fmt.Errorf("%s: load %v: %w", b.label, files, err)
	}
	if err := s.score(context.Background(), [][]int64{b.encode("word")}, make([]float64, 1)); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %v: %w", b.label, files, err), s.graph.Destroy())
	}
	return s, nil
}

func configure(options *ort.SessionOptions, provider string, threads int) error {
	err := errors.Join(
		options.SetIntraOpNumThreads(threads),
		// Idle threads would otherwise spin, and spend a shared host's CPU quota.
		options.AddSessionConfigEntry("session.intra_op.allow_spinning", "0"),
		options.AddSessionConfigEntry("session.x64quantprecision", widenProducts()),
	)
	if err != nil || provider == cpu {
		return err
	}
	device, err := ort.NewCUDAProviderOptions()
	if err != nil {
		return err
	}
	return errors.Join(options.AppendExecutionProviderCUDA(device), device.Destroy())
}

// widenProducts returns "1" where sums of int8 products would overflow: on x86
// processors that lack VNNI. On the others it would only double the time.
func widenProducts() string {
	if processor.X86.HasAVX512VNNI || processor.X86.HasAVXVNNI {
		return "0"
	}
	return "1"
}

// score sets scores[i] for each of texts that has a token.
func (s *session) score(ctx context.Context, texts [][]int64, scores []float64) error {
	windows := cut(texts, s.Window-frameTokens)
	for _, w := range windows {
		scores[w.text] = 0
	}
	for _, batch := range batches(windows, batchTokens[s.provider]) {
		// A batch takes a fraction of a second, so none is stopped halfway.
		if err := ctx.Err(); err != nil {
			return err
		}
		logits, err := s.run(batch)
		if err != nil {
			return fmt.Errorf("run the model: %w", err)
		}
		for i, w := range batch {
			score := sigmoid(s.Calibration.Slope*float64(logits[i]) + s.Calibration.Intercept)
			if math.IsNaN(score) {
				return errors.New("run the model: a score is not a number")
			}
			scores[w.text] = max(scores[w.text], score)
		}
	}
	return nil
}

// run returns a logit for each window.
func (s *session) run(batch []window) (logits []float32, err error) {
	var tensors []ort.Value // the two inputs, then the output
	defer func() {
		for _, t := range tensors {
			err = errors.Join(err, t.Destroy())
		}
	}()
	ids, mask := pad(batch, s.tokenizer.First, s.tokenizer.Last)
	rows := int64(len(batch))
	for _, data := range [][]int64{ids, mask} {
		input, err := ort.NewTensor(ort.NewShape(rows, int64(len(data))/rows), data)
		if err != nil {
			return nil, err
		}
		tensors = append(tensors, input)
	}
	logits = make([]float32, rows)
	output, err := ort.NewTensor(ort.NewShape(rows), logits)
	if err != nil {
		return nil, err
	}
	tensors = append(tensors, output)
	return logits, s.graph.Run(tensors[:2], tensors[2:])
}
