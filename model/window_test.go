package model

import (
	"reflect"
	"testing"
)

// Only a GPU pads, so its batches are tested here without one.
func TestWindowsAreEvenAndPadded(t *testing.T) {
	type tensors struct{ ids, mask []int64 }
	var got []tensors
	for _, batch := range batches(cut([][]int64{{6}, nil, {1, 2, 3, 4, 5}}, 4), 10) {
		ids, mask := pad(batch, 101, 102)
		got = append(got, tensors{ids, mask})
	}
	want := []tensors{
		{[]int64{101, 3, 4, 5, 102, 101, 1, 2, 102, 0}, []int64{1, 1, 1, 1, 1, 1, 1, 1, 1, 0}},
		{[]int64{101, 6, 102}, []int64{1, 1, 1}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
