"""Finding the list of articles on a page that has no feed."""
