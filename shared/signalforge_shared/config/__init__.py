"""signalforge.toml: its typed settings, and how it is read."""
