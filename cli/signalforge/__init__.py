"""The `signalforge` command, and the supervisor of local mode."""
