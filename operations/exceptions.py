class OperationError(Exception):
    """An operation failed. The message tells the operator what is wrong and how to fix it."""
