from common.diagnostics import PackageError


class ProblemInUseError(PackageError):
    """The change would break homework, an exam or a contest. The API responds with 409."""
