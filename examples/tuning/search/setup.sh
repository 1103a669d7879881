#!/bin/sh
set -eu
cd "$(dirname "$0")"
python3 -m venv .venv
.venv/bin/pip install --quiet rank-bm25==0.2.2 snowballstemmer==2.2.0 pyyaml
