"""Hack pages."""
