"""Recognizes the language of a program that did not compile in the selected one."""

import re

C_FAMILY = r"^[ \t]{0,20}#[ \t]?include[ \t]?[<\"]"
PYTHON = (
    r"^(?:def \w+\(|from [\w.]+ import |import [\w, ]+$)|^for [\w, ]{1,40} in \w"
    r"|^[ \t]{0,40}print ?\(.{0,500}\)(?: {0,20}#.*)?$|\bint\(input\("
    r"|(?<![\w.])input\(\)(?!;| ?\{)|\bsys\.stdin\b"
)
# Constructs that a typical solution has, and that are invalid in the other language families.
PATTERNS = {
    key: re.compile(pattern, re.MULTILINE)
    for key, pattern in {
        "cpp": C_FAMILY,
        "c": r"^[ \t]{0,20}#[ \t]?include[ \t]?<std(?:io|lib)\.h>",
        "python3": PYTHON,
        "pypy3": PYTHON,
        "java": r"\bstatic (?:public )?void main ?\(",
        "rust2024": r"\bfn main ?\(",
        "rust": r"\bfn main ?\(",
        "go": r"^package main\b",
        "javascript": r"\bconsole\.log\(|\bprocess\.std(?:in|out)\b",
    }.items()
}


def detect_languages(source: str) -> list[str]:
    """Return the keys of the languages that `source` may be written in, most common first."""
    return [key for key, pattern in PATTERNS.items() if pattern.search(source)]
