"""Storing entries as items: each once, with its versions and its facts."""
