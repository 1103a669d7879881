"""Step 1: what each item is about, what kind of text it is, and how much it seems to matter."""
