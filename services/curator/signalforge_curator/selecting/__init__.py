"""Step 4: what matters, which report tells it best, and what the brief has room for."""
