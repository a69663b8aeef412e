"""Helpers for commands and their output. Importing the package loads nothing, which `run` relies on."""
