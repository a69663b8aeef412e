"""Checks the files under a home for what stops rtk from working or being counted. It changes nothing."""
