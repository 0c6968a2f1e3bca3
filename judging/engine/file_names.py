"""Finds the letter cases in which a program that was written for Windows may open a file."""

import re
from collections.abc import Iterable
from itertools import islice, product

MAX_VARIANTS = 64  # each is a symbolic link, created for every test


def find_case_variants(name: str, program_texts: Iterable[bytes]) -> list[str]:
    """Return the spellings of `name` that a program may use, given its source or binary.

    The stem and the extension vary separately, since programs often join them: TASK ".inp".
    """
    text = b"\0".join(program_texts).decode(errors="ignore")
    stem, dot, extension = name.rpartition(".") if "." in name else (name, "", "")
    combinations = product(_find_spellings(stem, text), _find_spellings(extension, text))
    joined = (dot.join(parts) for parts in islice(combinations, MAX_VARIANTS))
    return list(dict.fromkeys([*_find_spellings(name, text), *joined]))[:MAX_VARIANTS]


def _find_spellings(word: str, text: str) -> list[str]:
    conventional = [word, word.lower(), word.upper(), word.capitalize(), word.title()]
    literal = re.findall(re.escape(word), text, re.IGNORECASE) if word else []
    return list(dict.fromkeys([*conventional, *literal]))
