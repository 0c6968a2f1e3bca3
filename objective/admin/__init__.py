from . import papers  # noqa: F401 - registers PaperAdmin
