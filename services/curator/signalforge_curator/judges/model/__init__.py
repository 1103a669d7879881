"""A model as the curator: one page of items in each fresh context."""
