PYTHON ?= python3
BIN := .venv/bin
WITH_NODE = PATH="$$($(BIN)/python -m tests.support.tools node):$$PATH"

# The longer runs (benchmarks, fault runs, checks on outside data) have their targets in make/.
.DEFAULT_GOAL := run
-include make/*.mk

.PHONY: run test check lint format docs setup lock

run: setup
	$(BIN)/signalforge up

test: lint
	$(BIN)/python -m tests.support.tools chromium
	$(BIN)/python -m tests.support.tools dovecot
	$(BIN)/python -m compileall -q cli lab services shared
	$(BIN)/pytest -n 2 --dist loadfile

# On real news and recorded replies, which lie beside the project in ../shared.
check: setup
	$(BIN)/pytest -n 2 --dist loadfile checks

lint: setup node_modules/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(WITH_NODE) npx tsc
	$(WITH_NODE) npx biome ci --error-on-warnings

format: setup node_modules/installed
	$(WITH_NODE) npx biome check --write
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

docs: setup
	$(BIN)/python -m signalforge_lab.reference > docs/settings.md

setup: .venv/installed

# Pins whatever pyproject.toml has gained, and keeps the other pins.
lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--group dev pyproject.toml --output-file requirements.txt

$(BIN)/uv:
	@$(PYTHON) make/platform_check.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv==0.13.15

# Without bytecode, which uv leaves out unless asked, each process takes seconds longer to start.
.venv/installed: pyproject.toml requirements.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode \
		--requirement requirements.txt --editable .
	@touch $@

node_modules/installed: package-lock.json | setup
	$(WITH_NODE) npm ci --silent
	@touch $@
