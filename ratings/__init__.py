"""Elo-MMR ratings from rated contests, and public user profiles."""
