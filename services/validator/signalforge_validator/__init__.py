"""The validator: checks a draft in code, then publishes or rejects it."""
