"""The commands that the lab adds to `signalforge`, which loads them by name."""
