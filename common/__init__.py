"""Shared code that imports no other app."""
