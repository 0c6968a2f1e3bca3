"""Finds similar submissions for a teacher to review. It never changes a grade. No Django."""
