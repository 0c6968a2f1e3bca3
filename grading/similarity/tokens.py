"""Reduces source code to tokens that renaming and reformatting do not change. No Django.

Each family of languages has one regular expression, since Pygments is slower than a compiler.
"""

import re
from collections.abc import Iterator
from functools import cache

MAX_NAME_DISTANCE = 12  # in tokens; a more distant use of the same name is ignored
# Keywords that define a program's structure. Types and library names count as ordinary names,
# since a typedef or an alias changes them easily.
KEYWORDS = {
    *("if", "else", "elif", "for", "while", "do", "loop", "switch", "case", "default", "break"),
    *("continue", "return", "yield", "goto", "try", "catch", "except", "finally", "throw", "raise"),
    *("with", "def", "fn", "func", "function", "lambda", "class", "struct", "enum", "impl", "new"),
    *("delete", "del", "in", "is", "not", "and", "or", "range"),
}
STRING_LITERAL = r""""(?:[^"\\\n]|\\.)*+"?"""
PATTERNS_BY_FAMILY = {  # the pattern of ignored text, and that of a string literal
    "python": (
        r"#.*|^[ \t]*+(?:import|from)\b.*|^[ \t]*+(?s:\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z))",
        rf"(?s:\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z))|{STRING_LITERAL}|'(?:[^'\\\n]|\\.)*+'?",
    ),
    "braces": (
        r"//.*|/\*(?s:.*?)(?:\*/|\Z)|^[ \t]*+(?:#[ \t]*+(?:include|pragma)|import|package)\b.*"
        r"|\busing\s++namespace\s++\w++|\bstd\s*+::",
        rf"{STRING_LITERAL}|`[^`]*+`?|'(?:[^'\\\n]|\\.{{1,6}}?)'",
    ),
}


@cache
def _compile_token_pattern(is_python: bool) -> re.Pattern[str]:
    ignored, string = PATTERNS_BY_FAMILY["python" if is_python else "braces"]
    # Braces, semicolons and line continuations match nothing, since they depend on formatting.
    return re.compile(rf"{ignored}|({string})|([^\W\d]\w*+)|(\d[\w.]*+|[^\s{{}};\\])", re.MULTILINE)


def tokenize(code: str, *, is_python: bool) -> list[str | int]:
    """Replace each name with the distance to its previous use, which renaming preserves."""
    tokens: list[str | int] = []
    last_indexes: dict[str, int] = {}
    for string, name, other in _compile_token_pattern(is_python).findall(code):
        if name and name not in KEYWORDS:
            distance = len(tokens) - last_indexes.get(name, -MAX_NAME_DISTANCE)
            last_indexes[name] = len(tokens)
            tokens.append(distance if distance < MAX_NAME_DISTANCE else 0)
        elif token := name or other or (string and '"'):
            tokens.append(token)
    return tokens


def iter_token_lines(code: str, *, is_python: bool) -> Iterator[int]:
    """Yield the line index of each token that `tokenize` returns."""
    line_index = offset = 0
    for match in _compile_token_pattern(is_python).finditer(code):
        if match.lastindex:
            line_index += code.count("\n", offset, match.start())
            offset = match.start()
            yield line_index
