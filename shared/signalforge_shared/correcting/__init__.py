"""The user's corrections, as the command line and the page both make them."""
