"""One `Filter` in, typed results out. Every figure that any interface shows is computed here, once."""
