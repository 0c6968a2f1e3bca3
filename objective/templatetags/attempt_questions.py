"""Renders an attempt's questions with Jinja2, since a paper can have thousands of options."""

from collections.abc import Sequence

from django import template
from django.template import Context
from django.utils.safestring import SafeString

from common.jinja import render_fragment
from objective.models import MAX_COMMENT_CHARS
from objective.selectors.visible_questions import VisibleQuestion

register = template.Library()


@register.simple_tag
def render_question_inputs(questions: Sequence[VisibleQuestion]) -> SafeString:
    return _render_questions("objective/question_inputs.jinja", questions)


@register.simple_tag
def render_question_results(questions: Sequence[VisibleQuestion]) -> SafeString:
    return _render_questions("objective/question_results.jinja", questions)


@register.simple_tag(takes_context=True)
def render_question_overrides(context: Context, questions: Sequence[VisibleQuestion]) -> SafeString:
    """Render the results, with a score override form for each question."""
    return _render_questions(
        "admin/objective/question_overrides.jinja",
        questions,
        csrf_token=str(context["csrf_token"]),
        max_comment_chars=MAX_COMMENT_CHARS,
    )


@register.simple_tag
def render_question_navigation(questions: Sequence[VisibleQuestion]) -> SafeString:
    return render_fragment("objective/question_navigation.jinja", questions=questions)


def _render_questions(
    template_name: str, questions: Sequence[VisibleQuestion], **variables: object
) -> SafeString:
    is_weighted = any(question.weight != 1 for question in questions)
    return render_fragment(template_name, questions=questions, is_weighted=is_weighted, **variables)
