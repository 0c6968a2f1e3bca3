"""ICPC, Kattis and DOMjudge packages, in the legacy format or in version 2025-09."""
