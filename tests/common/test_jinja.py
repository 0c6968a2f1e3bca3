from datetime import UTC, datetime

import pytest
from django.template import engines
from django.urls import reverse
from django.utils import timezone, translation
from jinja2 import UndefinedError

from common.html import render_options
from common.jinja import build_url_formatter


def render_source(source, **context):
    return engines["jinja2"].from_string(source).render(context)


def test_template_escapes_variables_and_gettext_parameters():
    html = render_source('{{ name }} {{ _("By %(filter)s", filter=name) }}', name="<b>")
    assert html == "&lt;b&gt; By &lt;b&gt;"


def test_template_raises_for_undefined_variable():
    with pytest.raises(UndefinedError):
        render_source("{{ missing }}")


def test_template_uses_active_language():
    with translation.override("zh-hans"):
        assert render_source('{{ _("Today") }}') == "今天"


def test_format_local_time_uses_active_time_zone():
    with timezone.override("Asia/Tokyo"):
        html = render_source("{{ time|format_local_time }}", time=datetime(2030, 1, 1, tzinfo=UTC))
    assert html == '<time datetime="2030-01-01T09:00:00+09:00">2030-01-01 09:00 JST</time>'


@pytest.mark.parametrize("argument", ["P1", "a+b@c", "求 和"])
def test_url_formatter_matches_reverse(argument):
    expected_url = reverse("problem-detail", args=[argument])
    assert build_url_formatter("problem-detail")(argument) == expected_url


def test_render_options_selects_value_and_escapes_labels():
    html = render_options([(1, "<a>"), (2, "b")], "2")
    assert html == '<option value="1">&lt;a&gt;</option><option value="2" selected>b</option>'
