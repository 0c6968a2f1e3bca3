"""Converts other judges' statements to Markdown."""
