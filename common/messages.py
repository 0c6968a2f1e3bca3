from collections.abc import Mapping
from typing import Self


class Message(str):
    """English text that keeps its code and parameters, so it can be stored and translated later.

    String operations, such as slicing or formatting, return plain English text.
    """

    code: str
    template: str  # the msgid
    parameters: Mapping[str, str]  # a value may be another Message

    def __new__(cls, code: str, template: str, parameters: Mapping[str, str] | None = None) -> Self:
        message = super().__new__(cls, template % parameters if parameters else template)
        message.code, message.template, message.parameters = code, template, parameters or {}
        return message

    def __getnewargs__(self) -> tuple[str, str, Mapping[str, str]]:  # type: ignore[override]
        return self.code, self.template, self.parameters

    def __str__(self) -> Self:
        """Return `self`, so that `str(error)` and template filters keep the message's code."""
        return self

    def with_parameters(self, /, **parameters: object) -> "Message":
        """Return a copy whose `%(name)s` placeholders are filled from `parameters`."""
        values = {name: str(value) for name, value in parameters.items()}
        return Message(self.code, self.template, values)
