from collections.abc import Iterator
from string import ascii_uppercase
from typing import Any

import pydantic
from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from objective.models import MAX_COMMENT_CHARS, QUESTION_TYPE_LABELS, Paper, Question
from problems.models import Tag
from problems.packages.questions import (
    MAX_OPTIONS,
    MAX_TEXT_CHARS,
    QuestionSpec,
    QuestionType,
    list_validation_errors,
    serialize_answer,
)

INITIAL_OPTION_COUNT = 4


class PaperForm(forms.ModelForm[Paper]):
    def clean_tags(self) -> QuerySet[Tag]:
        tags: QuerySet[Tag] = self.cleaned_data["tags"]
        if algorithm_names := [tag.name for tag in tags if tag.kind == Tag.Kind.ALGORITHM]:
            message = _(
                "A paper cannot have an algorithm tag (%(tags)s). "
                "Such tags appear once a problem is solved, and a paper is never solved."
            )
            raise forms.ValidationError(message % {"tags": ", ".join(algorithm_names)})
        return tags


class MarkdownField(forms.CharField):
    def __init__(self, rows: int, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "data-markdown": True})
        super().__init__(widget=widget, max_length=MAX_TEXT_CHARS, strip=False, **options)

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).replace("\r\n", "\n")  # browsers send CRLF


class BaseQuestionForm(forms.Form):
    """Validates by the rules of questions.json. A valid form has its result in `spec`."""

    spec: QuestionSpec

    def build_json_item(self) -> dict[str, Any]:
        """Return `cleaned_data` as an item of questions.json."""
        raise NotImplementedError

    def clean(self) -> None:
        if self.errors:
            return
        try:
            self.spec = QuestionSpec.model_validate(self.build_json_item())
        except pydantic.ValidationError as error:
            for field_name, message in list_validation_errors(error):
                self.add_error(field_name if field_name in self.fields else None, message)


class QuestionForm(BaseQuestionForm):
    """Each option has two generated fields: `text_<index>` and `correct_<index>`."""

    type = forms.ChoiceField(
        label=_("Type"), choices=QUESTION_TYPE_LABELS, initial=QuestionType.SINGLE.value
    )
    prompt = MarkdownField(6, label=_("Question"))
    boolean_answer = forms.ChoiceField(
        choices=(
            ("true", pgettext_lazy("answer", "True")),
            ("false", pgettext_lazy("answer", "False")),
        ),
        widget=forms.RadioSelect,
        required=False,
    )
    explanation = MarkdownField(3, label=_("Explanation"), required=False)
    weight = forms.FloatField(
        label=_("Weight"), initial=1, widget=forms.NumberInput({"step": "0.01", "min": "0.01"})
    )

    def __init__(self, data: Any, question: Question) -> None:
        super().__init__(data)
        self.question = question
        is_true_false = question.type == QuestionType.JUDGE
        options = [] if is_true_false else question.options or []
        keys = [option["key"] for option in options]
        unused_letters = [letter for letter in ascii_uppercase if letter not in keys]
        self.has_consecutive_letters = keys == list(ascii_uppercase[: len(keys)])
        self.option_keys = [*keys, *unused_letters][:MAX_OPTIONS]
        for index in range(MAX_OPTIONS):
            self.fields[f"text_{index}"] = MarkdownField(1, required=False)
            self.fields[f"correct_{index}"] = forms.BooleanField(required=False)
        if question.pk:
            field_names = ("type", "prompt", "explanation", "weight")
            self.initial = {name: getattr(question, name) for name in field_names}
            self.initial["boolean_answer"] = question.answer[0] if is_true_false else None
        for index, option in enumerate(options):
            self.initial[f"text_{index}"] = option["text"]
            self.initial[f"correct_{index}"] = option["key"] in question.answer

    def iter_option_rows(self) -> Iterator[dict[str, Any]]:
        for index, key in enumerate(self.option_keys):
            text_field, correct_field = self[f"text_{index}"], self[f"correct_{index}"]
            is_empty = not text_field.value() and not correct_field.value()
            yield {
                "key": key,
                "text_field": text_field,
                "correct_field": correct_field,
                "is_hidden": index >= INITIAL_OPTION_COUNT and is_empty,
            }

    def build_json_item(self) -> dict[str, Any]:
        data = self.cleaned_data
        item = {name: data[name] for name in ("type", "prompt", "explanation", "weight")}
        # AnswerKeyForm sets `void` and `also_accept`, and this form preserves them.
        item["void"] = self.question.void
        alternatives = self.question.also_accept if data["type"] == self.question.type else []
        if data["type"] != QuestionType.JUDGE:
            return item | self._build_option_fields(alternatives)
        if not data["boolean_answer"]:
            raise forms.ValidationError(_("Select whether the statement is true or false."))
        return item | {
            "answer": [data["boolean_answer"] == "true"],
            "also_accept": [serialize_answer(data["type"], keys) for keys in alternatives],
        }

    def _build_option_fields(self, alternatives: list[list[str]]) -> dict[str, Any]:
        texts, correct_keys = {}, []
        for index, key in enumerate(self.option_keys):
            if (text := self.cleaned_data[f"text_{index}"]).strip():
                texts[key] = text
            if self.cleaned_data[f"correct_{index}"]:
                correct_keys.append(key)
        if not correct_keys or not set(correct_keys) <= texts.keys():
            raise forms.ValidationError(_("Enter the options, and select the correct ones."))
        # Keep the letters consecutive when an option has been cleared.
        new_keys = {
            key: ascii_uppercase[index] if self.has_consecutive_letters else key
            for index, key in enumerate(texts)
        }
        return {
            "options": [{"key": new_keys[key], "text": text} for key, text in texts.items()],
            "answer": [new_keys[key] for key in correct_keys],
            "also_accept": [
                [new_keys[key] for key in keys]
                for keys in alternatives
                if set(keys) <= texts.keys()
            ],
        }


class AnswerKeyForm(BaseQuestionForm):
    """`also_accept` is one combination for multiple choice, and otherwise separate answers."""

    answer = forms.MultipleChoiceField()
    also_accept = forms.MultipleChoiceField(required=False)
    void = forms.BooleanField(required=False)
    explanation = MarkdownField(3, label=_("Explanation"), required=False)

    def __init__(self, data: Any, question: Question) -> None:
        self.question, self.is_multiple_choice = question, question.type == QuestionType.MULTIPLE
        alternatives = question.also_accept[:1] if self.is_multiple_choice else question.also_accept
        initial = {
            "answer": question.answer,
            "also_accept": [key for keys in alternatives for key in keys],
            "void": question.void,
            "explanation": question.explanation,
        }
        super().__init__(data, initial=initial)
        choices = [(option["key"], option["key"]) for option in question.options]
        self.fields["answer"] = forms.MultipleChoiceField(
            choices=choices, error_messages={"required": _("Select the correct answer.")}
        )
        self.fields["also_accept"] = forms.MultipleChoiceField(choices=choices, required=False)

    def build_json_item(self) -> dict[str, Any]:
        data, question = self.cleaned_data, self.question
        if self.is_multiple_choice:
            alternatives = [data["also_accept"], *question.also_accept[1:]]
        else:
            alternatives = [[key] for key in data["also_accept"]]
        return question.spec.to_json() | {
            "answer": serialize_answer(question.type, data["answer"]),
            "also_accept": [
                serialize_answer(question.type, keys)
                for keys in alternatives
                if keys and set(keys) != set(data["answer"])
            ],
            "void": data["void"],
            "explanation": data["explanation"],
        }


class ImportModeForm(forms.Form):
    mode = forms.ChoiceField(
        choices=(
            ("append", _("Add to the existing questions")),
            ("replace", _("Replace all questions")),
        ),
        initial="append",
        widget=forms.RadioSelect,
    )


class QuestionUploadForm(ImportModeForm):
    file = forms.FileField(
        label=_("Spreadsheet"), widget=forms.FileInput({"accept": ".xlsx,.csv,.tsv,.txt"})
    )


class ScoreOverrideForm(forms.Form):
    question = forms.CharField()
    percent = forms.IntegerField(min_value=0, max_value=100)
    comment = forms.CharField(max_length=MAX_COMMENT_CHARS)
