"""What the reader reads: one query and plain rows for each view. Commands use these too."""
