"""Readers for other judges' package formats. See docs/setters/importing.md."""
