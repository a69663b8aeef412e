"""Moves evidence from the sources into the store, and derives the entries that it changes."""
