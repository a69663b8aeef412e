"""Puts the observer plugins into agents' folders and takes them out, as a plan that can be shown first."""
