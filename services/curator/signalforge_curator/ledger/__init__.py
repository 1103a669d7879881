"""Step 3: what each item changed, as decisions that are checked before they are recorded."""
