"""Step 2: which items report one development, and which developments are one story."""
