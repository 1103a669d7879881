"""The collector: fetches sources, and stores their items and facts."""
