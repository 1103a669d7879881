"""Ready-made tuning specs for SignalForge itself."""
