# ruff: noqa: PTH112, PTH114, PTH115, PTH123, PTH211
# This runs for every test, and pathlib is slow to import.
"""The main.py that runs a jury program written in Python, in the sandbox."""

import os
import sys

# Parsing a wrong output raises these. Python then exits with 1, which is WA in most conventions.
WRONG_OUTPUT_ERRORS = (ValueError, EOFError, IndexError, AssertionError, StopIteration)


def link_case_variant(event: str, arguments: tuple[object, ...]) -> None:
    """An audit hook that lets a Themis checker open a test's files in any letter case."""
    if event == "open" and isinstance(arguments[0], (str, os.PathLike)):
        path = os.fsdecode(arguments[0])
        if not os.path.lexists(path) and os.path.islink(path.lower()):
            os.symlink(os.readlink(path.lower()), path)


def main() -> None:
    if os.path.isdir("work"):  # only a Themis checker has this directory
        sys.addaudithook(link_case_variant)
    sys.argv = os.environ.pop("NOJ_ARGUMENTS").split("\n")
    sys.path[:1] = os.environ.pop("NOJ_SEARCH_PATH").split("\n")
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    main_module = sys.modules["__main__"] = type(sys)("__main__")
    main_module.__file__ = sys.argv[0]
    try:
        with open(sys.argv[0], "rb") as file:
            code = compile(file.read(), sys.argv[0], "exec")
        exec(code, vars(main_module))
    except WRONG_OUTPUT_ERRORS:
        raise
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)
        sys.stderr.flush()
        os.abort()  # because every exit code is a verdict in some convention


main()
