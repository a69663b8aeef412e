"""The files that people take away: CSV and the weekly report."""
