#!/bin/sh
# Fetches inflection with its tests, and installs it in editable mode, as its developers would.
set -eu
cd "$(dirname "$0")"
python3 -m venv .venv
.venv/bin/pip download --quiet --no-deps --no-binary inflection inflection==0.5.1
tar -xzf inflection-0.5.1.tar.gz
.venv/bin/pip install --quiet pytest --editable inflection-0.5.1
# The guard compares every answer with those of the library as it was published.
cp inflection-0.5.1/inflection/__init__.py inflection-0.5.1/as_published.py
