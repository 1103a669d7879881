# Long runs. docs/benchmarks.md has their figures. Run them on a quiet machine.
BENCHMARK = $(BIN)/python -m signalforge_lab.benchmarks
SEED ?= 0

.PHONY: bench-stack bench-sweep bench-tokens bench-tuner faults check-llama

bench-stack bench-sweep bench-tuner: bench-%: setup
	$(BENCHMARK).$*

bench-tokens: setup
	$(BENCHMARK).tokens $(CORPORA)

faults: setup
	$(BIN)/python -m signalforge_lab.faults 110 $(SEED)

check-llama: setup
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps gguf==0.19.0
	$(BIN)/pytest -s checks/optional/llama.py
