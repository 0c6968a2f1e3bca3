"""Translates stored text, such as a judgement's note or a history entry."""

from django import template
from django.utils.translation import gettext

from common.messages import Message

register = template.Library()


@register.filter
def translate_stored_text(text: str) -> str:
    """Return `text` in the active language.

    Plain text, from an old row or a remote site, is translated only if its first line is a msgid.
    """
    if isinstance(text, Message):
        return _translate_message(text)
    first_line, newline, remainder = str(text).partition("\n")
    if "\r" in first_line:  # gettext would replace it with a newline
        return text
    return f"{gettext(first_line)}{newline}{remainder}"


def _translate_message(message: Message) -> str:
    parameters = {
        name: _translate_message(value) if isinstance(value, Message) else value
        for name, value in message.parameters.items()
    }
    translation = gettext(message.template)
    return translation % parameters if parameters else translation
