.PHONY: check-sizes

# `make test` runs the browser tests on a phone's screen. This runs them on a desktop's.
check-sizes: setup node_modules/installed
	$(BIN)/python -m tests.support.tools chromium
	$(BIN)/pytest --screen desktop $$(grep -l IN_A_BROWSER tests/reader/test_*.py)
