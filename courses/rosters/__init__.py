"""Parses the roster spreadsheets that teachers import."""
