"""Evaluation, training, benchmarks and the tuner."""
