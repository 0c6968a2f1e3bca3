class BenchError(Exception):
    """A failure that makes a measurement impossible or invalid."""
