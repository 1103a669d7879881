"""The tuner: change, measure, keep or undo, and repeat. `session.tune` is the way in."""
