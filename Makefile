PYTHON ?= python3
BIN := .venv/bin

# The longer runs (benchmarks, fault runs, checks on outside data) have their targets in make/.
.DEFAULT_GOAL := run
-include make/*.mk

.PHONY: run test lint format setup lock

run: setup
	$(BIN)/signalforge up

test: lint
	$(BIN)/pytest -n 2 --dist loadfile

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: setup
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

setup: .venv/installed

# Pins whatever pyproject.toml has gained, and keeps the other pins.
lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--group dev pyproject.toml --output-file requirements.txt

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"SignalForge needs Python 3.11 or later: run make PYTHON=/path/to/a/newer/python")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv==0.13.15

.venv/installed: pyproject.toml requirements.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --requirement requirements.txt --editable .
	@touch $@
