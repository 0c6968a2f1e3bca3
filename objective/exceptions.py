class StaleAttemptError(Exception):
    """The attempt was submitted, or moved to a newer paper version, after its page was loaded."""


class AttemptClosedError(StaleAttemptError):
    """The request arrived after the attempt's deadline or submission."""


class PaperChangedError(Exception):
    """The paper's revision differs from the one for which the regrade was previewed."""
