"""Renders stored Markdown again, if it may have syntax that earlier versions misread."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.db import migrations

from discussion.rendering import render_post, render_text

AFFECTED_SYNTAX = re.compile(r"[~$\\]|\s=[\dx]")


def render_rows(queryset: Any, source_field: str, render_fields: Callable[[str], Any]) -> None:
    for pk in list(queryset.values_list("pk", flat=True)):
        row = queryset.filter(pk=pk)
        text = row.values_list(source_field, flat=True).get()
        if AFFECTED_SYNTAX.search(text):
            with suppress(ValidationError):  # text over a newer limit keeps its HTML
                row.update(**render_fields(text))


def render_post_fields(text: str) -> dict[str, str]:
    html, veiled_html = render_post(text)
    return {"html": html, "veiled_html": veiled_html}


def render_stored_markdown(apps: Any, schema_editor: Any) -> None:
    problems = apps.get_model("problems", "Problem").objects.all()
    render_rows(problems, "statement", lambda text: {"statement_html": render_text(text)})
    activities = apps.get_model("contests", "Activity").objects.all()
    render_rows(activities, "instructions", lambda text: {"instructions_html": render_text(text)})
    posts = apps.get_model("discussion", "Post").objects.all()
    render_rows(posts, "text", render_post_fields)
    # A draft with unpublished changes is not the source of the published HTML.
    editorials = apps.get_model("discussion", "Editorial").objects.filter(has_changes=False)
    render_rows(editorials, "draft", lambda text: {"html": render_text(text)})


class Migration(migrations.Migration):
    atomic = False  # rendering is slow and idempotent, so it holds no lock

    dependencies = [
        ("contests", "0001_initial"),
        ("discussion", "0001_initial"),
        ("problems", "0011_labels"),
    ]

    operations = [migrations.RunPython(render_stored_markdown, migrations.RunPython.noop)]
