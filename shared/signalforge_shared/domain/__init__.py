"""The things that services hand each other. Nothing here does I/O."""
