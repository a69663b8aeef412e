"""Turns evidence into entries. Pure functions: the same evidence gives the same entries."""
