package model

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

// runtimeMu guards ONNX Runtime's environment, of which a process has one.
var runtimeMu sync.Mutex

// loadRuntime loads the ONNX Runtime library, unless the process already has.
func loadRuntime(path string) error {
	runtimeMu.Lock()
	defer runtimeMu.Unlock()
	if ort.IsInitialized() {
		return nil
	}
	path, err := findRuntime(path)
	if err == nil {
		ort.SetSharedLibraryPath(path)
		// Its failures come back as errors; its own log would only repeat them on stderr.
		err = ort.InitializeEnvironment(ort.WithLogLevelFatal())
	}
	if err != nil {
		return fmt.Errorf("load ONNX Runtime (run make runtime, or set PUFFWATCH_ONNXRUNTIME to libonnxruntime.so of version 1.31 or later): %w", err)
	}
	return ort.DisableTelemetry()
}

func findRuntime(path string) (string, error) {
	if path = cmp.Or(path, os.Getenv("PUFFWATCH_ONNXRUNTIME")); path != "" {
		return path, nil
	}
	exe, err := os.Executable()
	if err != nil {
		return "", err
	}
	if exe, err = filepath.EvalSymlinks(exe); err != nil {
		return "", err
	}
	return filepath.Join(filepath.Dir(exe), "..", "lib", "puffwatch", "libonnxruntime.so"), nil
}
