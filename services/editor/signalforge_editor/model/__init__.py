"""A model as the editor, in a fresh context that holds only the materials."""
