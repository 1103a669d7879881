"""The reader: a read-only JSON API and the static frontend."""
