"""Runs commands that are provably read-only twice, raw and through rtk, to learn the true difference."""
