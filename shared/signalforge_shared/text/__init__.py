"""Reading English and Traditional Chinese prose: pure functions that return places in a string."""
