"""Benchmarks. Each module runs with `python -m`, prints its figures, and has a target in make/."""
