"""Limits one submission's LLM calls and tokens, including under concurrent calls."""

import string
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

LETTERS_PER_TOKEN = 3  # conservative for English words
NON_ASCII_BYTES = bytes(range(128, 256))
TYPICAL_TEMPLATE_TOKENS, MAX_TEMPLATE_TOKENS = 16, 64  # added by the provider's chat template


class BudgetExceededError(Exception):
    pass


def estimate_tokens(text: bytes) -> int:
    """Overestimate: one token per digit or punctuation character, and 1.5 per CJK character."""
    ascii_text = text.translate(None, NON_ASCII_BYTES)
    symbol_tokens = len(ascii_text.translate(None, string.ascii_letters.encode() + b" "))
    word_tokens = (len(ascii_text) - symbol_tokens) // LETTERS_PER_TOKEN
    non_ascii_tokens = (len(text) - len(ascii_text)) // 2
    return TYPICAL_TEMPLATE_TOKENS + word_tokens + symbol_tokens + non_ascii_tokens


@dataclass
class TokenReservation:
    completion_tokens: int  # the highest cap that the caller may send to the provider
    used_tokens: int = 0  # set by the caller


class LlmBudget:
    """Calls run concurrently only while their worst cases fit together, and otherwise in sequence.

    Only the provider can count a prompt's tokens. So the last call, whose cap is reduced to the
    estimated remainder, can exceed the budget if the estimate is low, as it is for random letters.
    """

    def __init__(self, max_calls: int, max_tokens: int) -> None:
        self._remaining_calls = max_calls
        self._remaining_tokens = max_tokens
        self._reserved_tokens = 0
        self._condition = threading.Condition()

    @contextmanager
    def reserve_tokens(
        self, prompt: bytes, completion_tokens: int, call_count: int = 1
    ) -> Iterator[TokenReservation]:
        """`call_count` is 0 for a retry that the script did not request."""
        # A token is at least one byte.
        worst_case_tokens = len(prompt) + MAX_TEMPLATE_TOKENS + completion_tokens
        with self._condition:
            self._condition.wait_for(
                lambda: (
                    not self._reserved_tokens
                    or self._reserved_tokens + worst_case_tokens <= self._remaining_tokens
                )
            )
            unreserved_tokens = self._remaining_tokens - self._reserved_tokens
            available_tokens = unreserved_tokens - estimate_tokens(prompt)
            if self._remaining_calls < call_count or available_tokens < 1:
                raise BudgetExceededError
            self._remaining_calls -= call_count
            self._reserved_tokens += worst_case_tokens
        reservation = TokenReservation(min(completion_tokens, available_tokens))
        try:
            yield reservation
        finally:
            with self._condition:
                self._reserved_tokens -= worst_case_tokens
                self._remaining_tokens -= reservation.used_tokens
                self._condition.notify_all()
