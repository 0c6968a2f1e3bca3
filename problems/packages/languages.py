"""Maps file extensions and other judges' language names to this judge's language keys."""

import re
from pathlib import PurePosixPath

LANGUAGE_KEYS = ("cpp", "c", "python3", "pypy3", "java", "rust2024", "rust", "go", "javascript")
LANGUAGE_BY_EXTENSION = {
    **dict.fromkeys((".cpp", ".cc", ".cxx", ".c++"), "cpp"),
    **{".c": "c", ".py": "python3", ".java": "java", ".rs": "rust", ".go": "go"},
    ".js": "javascript",
}
# For names such as CPP17, cpp.g++17, cc.cc14o2 and python.pypy3. The first match is used.
LANGUAGE_BY_NAME_PATTERN = {
    r"py(thon)?\W?2|.*pypy2": None,
    r"cpp|c\+\+|cc\b|cxx|g\+\+|clangx|clpp": "cpp",
    r"(c|gcc|clang)([0-9]|\.|$)": "c",
    r".*pypy": "pypy3",
    r"py": "python3",
    r"javascript|js|node|v8js": "javascript",
    r"java": "java",
    r"(rust|rs)\W?2024": "rust2024",
    r"rust|rs": "rust",
    r"go": "go",
}


def detect_language(file_name: str, declared_language: str = "") -> str | None:
    """Return the key for `declared_language`, or else for `file_name`. None if unsupported."""
    if not (name := declared_language.strip().lower()):
        return LANGUAGE_BY_EXTENSION.get(PurePosixPath(file_name).suffix.lower())
    return next(
        (key for pattern, key in LANGUAGE_BY_NAME_PATTERN.items() if re.match(pattern, name)), None
    )
