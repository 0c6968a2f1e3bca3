"""Text substitutions that prepare a LaTeX statement for parsing."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

LISTING_PATTERN = re.compile(r"\\(begin|end)\{(?:lstlisting|Verbatim|alltt)\}(?:\[[^][\n]*+\])?")
# Matches hidden text, and also the constructs inside which `%` does not start a comment.
HIDDEN_TEXT_PATTERN = re.compile(
    r"""
      %[^\n]*+(?:\n[ \t]*+(?!\n))?
    | \\iffalse\b.*?(?:\\else\b|\\fi\b|\Z)
    | \\begin\{comment\}.*?(?:\\end\{comment\}|\Z)
    | \\(?:endinput\b|end\{document\}).*
    | \\begin\{document\}
    | (?P<url>\\(?:url|href)\{[^{}\n]*+\})
    | (?P<literal>
          \\begin\{verbatim\}.*?(?:\\end\{verbatim\}|\Z)
        | \\verb(?P<delimiter>[^\w\s])[^\n]{0,200}?(?P=delimiter)
        | \\.
      )
    """,
    re.VERBOSE | re.DOTALL,
)
DEFINITION_PATTERN = re.compile(
    r"\\(?:newcommand\*?|def)\{?(\\[A-Za-z]+)\}?\{((?:[^{}]|\{[^{}]{0,50}\}){0,100}+)\}"
)
LABEL_PATTERN = re.compile(r"\\label\{([^{}]*+)\}")
MACRO_PATTERN = re.compile(r"\\(?:[A-Za-z]+|.)")
SHORTHANDS = {"$$$": "$", r"\^{}": r"\textasciicircum{}", r"\~{}": r"\textasciitilde{}"}


def remove_hidden_text(source: str) -> str:
    """Remove comments and other text that LaTeX does not print, which can contain solutions."""
    source = LISTING_PATTERN.sub(r"\\\1{verbatim}", source.replace("\r\n", "\n"))
    return HIDDEN_TEXT_PATTERN.sub(_get_visible_text, source)


def _get_visible_text(match: re.Match[str]) -> str:
    if match["url"]:
        return re.sub(r"\\?%", r"\\%", match["url"])
    return match["literal"] or ""


def expand_definitions(source: str) -> str:
    """Expand the user-defined macros that have no arguments, in one non-recursive pass."""
    definitions = dict(DEFINITION_PATTERN.findall(source))
    source = DEFINITION_PATTERN.sub("", source)
    return MACRO_PATTERN.sub(lambda match: definitions.get(match[0], match[0]), source)


def expand_shorthands(source: str) -> str:
    for shorthand, replacement in SHORTHANDS.items():
        source = source.replace(shorthand, replacement)
    return source


def assign_label_numbers(source: str) -> dict[str, str]:
    """Number the labels separately for each prefix, such as the conventional fig: and tab:."""
    counters: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
    labels = LABEL_PATTERN.findall(source)
    return {label: str(next(counters[label.rpartition(":")[0]])) for label in labels}
