"""Run large operations in one process, and time their transactions."""
