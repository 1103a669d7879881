"""Closing an edition: what changed in each story, how they rank, trends, and the materials."""
