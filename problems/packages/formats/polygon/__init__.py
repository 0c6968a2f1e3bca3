"""Codeforces Polygon's full packages."""
