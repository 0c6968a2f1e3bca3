"""Objective papers: questions, attempts, scoring and item analysis."""
