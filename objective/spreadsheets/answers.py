"""Parses an answer cell: option letters, an option's text, or a boolean."""

import re
from collections.abc import Mapping

from common.i18n import gettext
from common.spreadsheets.headings import build_spelling_map, normalize_text
from problems.packages.questions import QuestionType

# Excel writes booleans in the language of its user interface.
BOOLEAN_BY_SPELLING = build_spelling_map(
    true="true t yes y 1 对 正确 是 √ ✓ đúng đ có wahr vrai verdadero vero",
    false="false f no n 0 错 错误 否 \N{MULTIPLICATION SIGN} ✗ sai s không falsch faux falso",
)
LETTER_SEPARATOR = re.compile(r"\b(?:and|và)\b|[和、。\s,;/|&+.()\[\]-]")
CODE_OPERATOR = re.compile(r"^[-+&|/]|[-+&|/]$|[-+&|/]{2}")
EXPLICIT_LETTER = re.compile(r"(?:option|choice|选项|phương án) ?([a-z])")


class CellError(ValueError):
    """A cell is invalid. The exception's arguments are a field name and a message."""


def parse_answer(
    field: str, text: str, question_type: str, options: Mapping[str, str]
) -> list[str] | list[bool]:
    """`question_type` is empty if the sheet leaves single or multiple choice unspecified."""
    text = text.strip()
    if question_type == QuestionType.JUDGE:
        return [parse_boolean(field, options.get(normalize_text(text).upper(), text))]
    if explicit_match := EXPLICIT_LETTER.fullmatch(normalize_text(text)):
        return [explicit_match[1].upper()]
    matching_keys = _find_options_by_text(text, options)
    # "C++" and "&b" are code, although only separators surround their letters.
    letters = [] if CODE_OPERATOR.search(normalize_text(text)) else _parse_letters(text)
    are_options = bool(letters) and len(set(letters) & set(options)) == len(letters)
    # "AC" and "C, A" are lists of letters, but "cab" may be a word.
    is_list = letters == sorted(letters) or bool(re.search(r"[,;、\s]", normalize_text(text)))
    if are_options and (len(letters) == 1 or question_type == QuestionType.MULTIPLE):
        # Letters are the documented form, and options such as "C" or "a" are common.
        is_ambiguous = text.islower() and any(options[key] == text for key in matching_keys)
        if not is_ambiguous or matching_keys == letters:
            return letters
    elif are_options and is_list and not matching_keys:
        return letters
    elif len(matching_keys) == 1 and not (are_options and is_list and not question_type):
        if not _is_other_position(text, matching_keys[0], options):
            return matching_keys
    elif not matching_keys:
        if letters and is_list:
            return letters  # so that validation reports the missing option
        message = gettext(
            "“%(text)s” is neither option letters, such as B or A,C, nor an option's text."
        )
        raise CellError(field, message % {"text": text[:40]})
    message = gettext(
        "“%(text)s” is ambiguous: it is the text of option %(key)s, but can also mean other "
        "options. Write “Option %(key)s”, or capital letters with commas.",
        text=text[:40],
        key=matching_keys[0],
    )
    raise CellError(field, message)


def _parse_letters(text: str) -> list[str]:
    letters = LETTER_SEPARATOR.sub("", normalize_text(text)).upper()
    return list(letters) if re.fullmatch("[A-Z]+", letters) else []


def _find_options_by_text(text: str, options: Mapping[str, str]) -> list[str]:
    """Prefer an exact match. "B. Paris" matches an option B with the text "Paris"."""
    if exact_keys := [key for key, option in options.items() if option.strip() == text]:
        return exact_keys
    return [
        key
        for key, option in options.items()
        if "".join(normalize_text(option).split()) == "".join(normalize_text(text).split())
        or (
            option and normalize_text(re.sub(rf"^{key}[.):、]", "", text)) == normalize_text(option)
        )
    ]


def _is_other_position(text: str, key: str, options: Mapping[str, str]) -> bool:
    """Return whether `text`, such as "2", is also the position of an option other than `key`."""
    key_by_position = {str(position): other for position, other in enumerate(options, 1)}
    return key_by_position.get(text, key) != key


def parse_boolean(field: str, text: str) -> bool:
    if boolean := BOOLEAN_BY_SPELLING.get(normalize_text(text)):
        return boolean == "true"
    raise CellError(field, gettext("“%(text)s” is neither true nor false.", text=text[:40]))
