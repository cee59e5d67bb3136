PREFIX  ?= /usr/local
PYTHON  ?= python3
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)

RUNTIME := lib/puffwatch/libonnxruntime.so
SPARK   := deploy/spark/.venv
DIST    := puffwatch-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)

.PHONY: build runtime demo run test lint fuzz bench install dist retrain train-env spark-env clean
.DELETE_ON_ERROR:

build: $(RUNTIME)
	go build -ldflags '-X github.com/puffwatch/puffwatch/internal/setup.Version=$(VERSION)' -o bin/puffwatch ./cmd/puffwatch

runtime: $(RUNTIME)

# The library does not use Python. Naming a version only makes pip pick the same wheel everywhere.
$(RUNTIME): deploy/onnxruntime.txt
	rm -rf build/onnxruntime
	$(PYTHON) -m pip download --quiet --disable-pip-version-check --require-hashes --no-deps \
		--only-binary :all: --python-version 3.11 --dest build/onnxruntime -r $<
	$(PYTHON) -m zipfile -e build/onnxruntime/*.whl build/onnxruntime
	mkdir -p $(@D)
	cd build/onnxruntime/onnxruntime && cp LICENSE ThirdPartyNotices.txt ../../../$(@D)/
	cp build/onnxruntime/onnxruntime/capi/libonnxruntime.*1.* $@.new && mv $@.new $@
	rm -rf build/onnxruntime

demo: build
	@dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && bin/puffwatch replay --data-dir "$$dir" example/history.xml

run: build
	bin/puffwatch run $(if $(CONTACT),--contact '$(CONTACT)') $(if $(CONFIG),--config '$(CONFIG)')

# The runner prints each skipped test with its reason.
test: $(RUNTIME)
	go tool gotestsum --format pkgname -- -timeout 12m ./...
	@if [ -d model/train/.venv ]; then $(MAKE) -C model/train test; \
	else echo "skipped the tests of model/train: run make train-env"; fi

lint: train-env spark-env
	golangci-lint run
	$(MAKE) -C model/train lint
	model/train/.venv/bin/mypy --strict --python-executable $(SPARK)/bin/python deploy/spark/mine.py

# Each target runs for FUZZTIME. Go would spend a minute shrinking each new input, so that is cut short.
FUZZTIME ?= 1m
FUZZ = go test -run '^$$' -fuzztime $(FUZZTIME) -fuzzminimizetime 1s -fuzz
fuzz:
	$(FUZZ) '^FuzzParse$$' ./internal/wikitext
	$(FUZZ) '^FuzzParsePlain$$' ./internal/wikitext
	$(FUZZ) '^FuzzText$$' ./internal/dump
	$(FUZZ) '^FuzzExport$$' ./internal/dump
	$(FUZZ) '^FuzzParseEvent$$' ./stream

bench: $(RUNTIME)
	go test -p 1 -run '^$$' -bench . -timeout 1h ./...

# docs/training.md describes it.
retrain: build train-env
	PYTHONPATH=model/train model/train/.venv/bin/python -m puffwatch_train retrain --puffwatch bin/puffwatch \
		$(if $(CONFIG),--config '$(CONFIG)') $(if $(DATA_DIR),--data-dir '$(DATA_DIR)') \
		$(if $(MODEL),--model '$(MODEL)') $(if $(WIKI),--wiki '$(WIKI)') $(if $(EPOCHS),--epochs '$(EPOCHS)')

train-env:
	$(MAKE) -C model/train env

spark-env: $(SPARK)/installed

$(SPARK)/installed: deploy/spark/requirements.txt
	if command -v uv >/dev/null; then \
		uv venv --quiet --allow-existing --python $(PYTHON) $(SPARK) && \
		uv pip install --quiet --python $(SPARK) --require-hashes -r $<; \
	else \
		$(PYTHON) -m venv $(SPARK) && $(SPARK)/bin/pip install --quiet --require-hashes -r $<; \
	fi
	touch $@

# The binary finds the runtime at ../lib/puffwatch from itself.
install: build
	install -d '$(DESTDIR)$(PREFIX)/bin' '$(DESTDIR)$(PREFIX)/lib/puffwatch' '$(DESTDIR)$(PREFIX)/share/puffwatch'
	install -m 755 bin/puffwatch '$(DESTDIR)$(PREFIX)/bin/'
	install -m 644 lib/puffwatch/* '$(DESTDIR)$(PREFIX)/lib/puffwatch/'
	cp -R LICENSE README.md docs example '$(DESTDIR)$(PREFIX)/share/puffwatch/'

dist:
	rm -rf build/$(DIST)
	$(MAKE) install DESTDIR= PREFIX=build/$(DIST)
	mkdir -p dist
	tar -czf dist/$(DIST).tar.gz -C build $(DIST)
	rm -rf build/$(DIST)

clean:
	rm -rf bin lib build dist
