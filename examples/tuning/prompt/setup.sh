#!/bin/sh
# Installs what runs the model, and draws the cases from the project's invented headlines.
set -eu
cd "$(dirname "$0")"
python3 -m venv .venv
.venv/bin/pip install --quiet torch==2.13.0 transformers==5.27.1
.venv/bin/python draw_cases.py
