# Long runs. docs/benchmarks.md has their figures. Run them on a quiet machine.
BENCHMARK = $(BIN)/python -m signalforge_lab.benchmarks
SEED ?= 0
FAULTS ?= 300
WEEK ?= tech-2023-06-12

.PHONY: bench-relay faults check-llama

bench-reader bench-stack bench-sweep bench-tuner: bench-%: setup
	$(BENCHMARK).$*

bench-intake bench-replay bench-tokens: bench-%: setup
	$(BENCHMARK).$* $(CORPORA)

# It waits for someone to answer each prompt in build/relay.
bench-relay: setup
	$(BENCHMARK).relay $(CORPORA)/weeks/$(WEEK).jsonl build/relay

faults: setup
	$(BIN)/python -m signalforge_lab.faults $(FAULTS) $(SEED)

check-llama: setup
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps gguf==0.19.0
	$(BIN)/pytest -s checks/optional/llama.py

# It runs the released code, so it needs the repository's history.
check-upgrade: setup
	$(BIN)/pytest checks/optional/upgrading.py

# Each trial of a ready-made tuning spec is a replay through the real services.
check-ready-made: setup
	$(BIN)/pytest -n 2 checks/optional/ready_made.py
