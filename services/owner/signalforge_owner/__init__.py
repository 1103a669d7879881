"""The owner service: it checks who is asking, records the command, and does nothing else."""
