"""Turning a valid draft into a brief, and a brief into text."""
