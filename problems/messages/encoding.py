"""The stored form of a message: `MARKER`, then JSON such as `{"code": "x", "name": "a.out"}`.

Any other text is stored as it is, unless it starts with `MARKER`: then it is a JSON string, so that
a program's output is never read as a message.
"""

import json
from contextlib import suppress
from typing import Annotated

from pydantic import AfterValidator, PlainSerializer

from common.messages import Message
from problems.messages.catalog import MESSAGES_BY_CODE

MARKER = "\x1e"  # the ASCII record separator


def encode_message(text: str) -> str:
    if not (isinstance(text, Message) or text.startswith(MARKER)):
        return text
    return MARKER + json.dumps(_build_json_value(text), ensure_ascii=False)


def decode_message(stored_text: str) -> str:
    """Return a Message with the catalog's current text, or plain text."""
    if stored_text.startswith(MARKER):
        # A row from before this encoding can start with the marker and hold anything.
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            if isinstance(text := json.loads(stored_text[1:], object_hook=_build_message), str):
                return text
    return stored_text


def _build_json_value(text: str) -> object:
    if not isinstance(text, Message):
        return text
    parameters = {name: _build_json_value(value) for name, value in text.parameters.items()}
    return {"code": text.code, **parameters}


def _build_message(json_object: dict[str, str]) -> Message:
    return MESSAGES_BY_CODE[json_object.pop("code")].with_parameters(**json_object)


# For a dataclass field that pydantic writes to a JSON column.
MessageText = Annotated[str, AfterValidator(decode_message), PlainSerializer(encode_message)]
