"""Rendered questions as a `PaperVersion` stores them, and choices mapped between two of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NotRequired, TypedDict

from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from problems.packages.questions import QuestionType

from .scoring import INVALID_CHOICE, decode_choice


class RenderedText(TypedDict):
    text: str
    html: str


class OptionSnapshot(RenderedText):
    key: str


class QuestionSnapshot(TypedDict):
    id: str
    type: str
    prompt: RenderedText
    options: list[OptionSnapshot]
    renderer_version: NotRequired[int]


def get_option_keys(question: QuestionSnapshot) -> list[str]:
    return [option["key"] for option in question["options"]]


def format_choice(choice: int, question: QuestionSnapshot) -> str:
    """Return display text, such as "A, C"."""
    if choice == INVALID_CHOICE:
        return "?"
    return format_option_keys(decode_choice(choice, get_option_keys(question)), question["type"])


def format_accepted_choices(choices: Iterable[int], question: QuestionSnapshot) -> str:
    return join_alternatives(format_choice(choice, question) for choice in choices)


def format_option_keys(keys: Iterable[str], question_type: str) -> str:
    is_true_false = question_type == QuestionType.JUDGE
    return ", ".join(map(_format_boolean_key, keys) if is_true_false else keys)


def _format_boolean_key(key: str) -> str:
    return pgettext("answer", "true") if key == "true" else pgettext("answer", "false")


def join_alternatives(answers: Iterable[str]) -> str:
    return reduce(
        lambda one, other: _("%(one)s or %(other)s") % {"one": one, "other": other}, answers
    )


def get_option_html(question_type: str, key: str, html: str) -> str:
    """Return `html`, except that the built-in options True and False are translated."""
    if question_type != QuestionType.JUDGE:
        return html
    return format_html("<p>{}</p>", _format_boolean_key(key).capitalize())


def map_choice(choice: int, source: QuestionSnapshot, target: QuestionSnapshot) -> int | None:
    """Return the choice in `target` that equals `choice` in `source`, or None if there is none."""
    if choice == INVALID_CHOICE:
        return None
    if target["type"] != QuestionType.MULTIPLE and choice.bit_count() > 1:
        return None
    if source["options"] == target["options"]:
        return choice
    target_indexes = _match_options(source["options"], target["options"])
    selected_indexes = _list_selected_indexes(choice)
    if any(index not in target_indexes for index in selected_indexes):
        return None
    return sum(1 << target_indexes[index] for index in selected_indexes)


def map_choice_partially(choice: int, source: QuestionSnapshot, target: QuestionSnapshot) -> int:
    """Drop the options that `target` lacks. Return 0 if the rest is not a valid choice there."""
    mapped_choice = sum(
        map_choice(1 << index, source, target) or 0 for index in _list_selected_indexes(choice)
    )
    return map_choice(mapped_choice, target, target) or 0


def _list_selected_indexes(choice: int) -> list[int]:
    return [index for index in range(choice.bit_length()) if choice >> index & 1]


def _match_options(
    source: Sequence[OptionSnapshot], target: Sequence[OptionSnapshot]
) -> dict[int, int]:
    """Map indexes in `source` to indexes in `target`.

    Match by text first, since an import may assign new keys, then edited options by key.
    """
    target_index_by_text = _index_unique_texts(target)
    matches = {
        index: target_index_by_text[text]
        for text, index in _index_unique_texts(source).items()
        if text in target_index_by_text
    }
    unmatched_index_by_key = {
        option["key"]: index for index, option in enumerate(target) if index not in matches.values()
    }
    for index, option in enumerate(source):
        if index not in matches and option["key"] in unmatched_index_by_key:
            matches[index] = unmatched_index_by_key[option["key"]]
    return matches


def _index_unique_texts(options: Sequence[OptionSnapshot]) -> dict[str, int]:
    texts = [option["text"].strip() for option in options]
    counts = Counter(texts)
    return {text: index for index, text in enumerate(texts) if counts[text] == 1}
