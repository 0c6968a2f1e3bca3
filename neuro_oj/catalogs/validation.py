"""Finds translations that would break a page. Templates insert them into HTML unescaped."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

import polib

PLACEHOLDER = r"%(?:\(\w+\))?[.\d]*[sdrfg]|\{\w*(?::[^{}]*)?\}"
# Placeholders, tags and entities, which a translation must copy exactly.
MARKUP_TOKEN = re.compile(rf"%%|{PLACEHOLDER}|</?[a-z][^<>]*>|&#?\w+;")
SPECIAL_CHARACTERS = frozenset("\"'<>&%{}")


def iter_catalog_errors(entries: Iterable[polib.POEntry]) -> Iterator[str]:
    for entry in entries:
        source = entry.msgid_plural or entry.msgid
        for translation in [entry.msgstr, *entry.msgstr_plural.values()]:
            if translation and (error := get_translation_error(source, translation)):
                yield f"{source!r}: {error}"


def get_translation_error(source: str, translation: str) -> str:
    expected_tokens, actual_tokens = _count_tokens(source), _count_tokens(translation)
    if missing_tokens := expected_tokens - actual_tokens:
        return f"the translation lacks {', '.join(missing_tokens)}"
    if extra_tokens := actual_tokens - expected_tokens:
        return f"the translation adds {', '.join(extra_tokens)}"
    if characters := _find_special_characters(translation) - _find_special_characters(source):
        return f"the translation adds {' '.join(sorted(characters))}; use curly quotes, or words"
    return ""


def _count_tokens(text: str) -> Counter[str]:
    return Counter(MARKUP_TOKEN.findall(text))


def _find_special_characters(text: str) -> set[str]:
    return set(MARKUP_TOKEN.sub("", text)) & SPECIAL_CHARACTERS
