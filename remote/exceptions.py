class RemoteJudgeError(Exception):
    """A request to a remote site failed. Admins and setters see the message; students do not."""


class RemoteUnavailableError(RemoteJudgeError):
    """The site is down or its response is invalid. The request may have taken effect."""


class RemoteRateLimitError(RemoteJudgeError):
    def __init__(self, message: str, retry_after_s: int) -> None:
        super().__init__(message)
        self.retry_after_s = retry_after_s


class RemoteAuthenticationError(RemoteJudgeError):
    """The site rejected the bot's credentials or token."""


class RemoteRejectionError(RemoteJudgeError):
    """The site rejected the request, and a retry would not help."""


class RemoteNotFoundError(RemoteRejectionError):
    """The site has no such problem or submission."""
