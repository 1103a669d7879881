"""The local editor, which selects the sources' own sentences and invents nothing."""
