from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from common.markdown.limits import MAX_MARKDOWN_CHARS
from discussion.models import MAX_POST_CHARS, MAX_REASON_CHARS

MAX_MUTE_DAYS = 365


class MarkdownField(forms.CharField):
    def to_python(self, value: Any) -> str:
        """Normalize CRLF, which `maxlength` counts as one character in the browser.

        Leading spaces are kept, because they can start an indented code block.
        """
        text = (super().to_python(value) or "").replace("\r\n", "\n")
        return text.rstrip().lstrip("\n")


class PostForm(forms.Form):
    text = MarkdownField(
        label=_("Your post"),
        max_length=MAX_POST_CHARS,
        strip=False,
        widget=forms.Textarea({"rows": 5}),
    )
    is_spoiler = forms.BooleanField(
        label=_("Spoiler (visible only to users who have solved the problem)"), required=False
    )


class EditorialForm(forms.Form):
    text = MarkdownField(
        label=_("Editorial"),
        max_length=MAX_MARKDOWN_CHARS,
        strip=False,
        required=False,
        widget=forms.Textarea({"rows": 18}),
    )
    is_spoiler = PostForm.base_fields["is_spoiler"]
    revision = forms.IntegerField(widget=forms.HiddenInput)


class PostActionForm(forms.Form):
    action = forms.CharField()
    reason = forms.CharField(max_length=MAX_REASON_CHARS, required=False)
    days = forms.IntegerField(min_value=1, max_value=MAX_MUTE_DAYS, required=False)
