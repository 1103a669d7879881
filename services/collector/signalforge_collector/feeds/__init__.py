"""Reading RSS, Atom, JSON Feed and OPML as they are really served."""
