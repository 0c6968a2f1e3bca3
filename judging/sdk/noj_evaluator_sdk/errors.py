"""The SDK's exceptions. SystemError and ConnectionError are unrelated to the built-in ones."""


class SdkError(Exception):
    pass


class SolutionTimeoutError(SdkError):
    """The call timed out. The next call reloads the solution in a new process."""


class NotFoundError(SdkError):
    """The function does not exist, or the solution failed to load."""

    def __init__(self, message: str = "", fn: str = "", reason: str = "not_registered") -> None:
        super().__init__(message)
        self.fn, self.reason = fn, reason


class RejectedError(SdkError):
    """A value has an unsupported type, is too large, or contains the result marker."""


class SystemError(SdkError):
    """The solution's function raised an exception."""

    def __init__(self, message: str = "", trace: str = "") -> None:
        super().__init__(f"{message}\n{trace}" if trace else message)
        self.trace = trace


class ConnectionError(SystemError):
    """The runner is closed, or the solution's process has exited."""
