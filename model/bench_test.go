package model_test

import "testing"

func BenchmarkOpen(b *testing.B) {
	for b.Loop() {
		check(b, open(b, "").Close())
	}
}

func BenchmarkScore(b *testing.B) {
	m := open(b, "")
	for stage, text := range map[string]string{"screen": neutral, "encoder": puffery} {
		b.Run(stage, func(b *testing.B) {
			for b.Loop() {
				score(b, m, text)
			}
		})
	}
}
