"""Hydro's problem exports and test data directories."""
