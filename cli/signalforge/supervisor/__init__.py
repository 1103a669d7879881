"""The supervisor of local mode: one process a home, alive while any command needs it.

Each command connects to its socket and says what it needs. The supervisor runs the sum of those
needs, restarts what dies, and stops everything when the last connection closes, however that
command ended. If the supervisor itself is killed its children die with it, and the commands that
are still waiting start another.
"""
