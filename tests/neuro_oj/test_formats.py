from datetime import datetime

import pytest
from django import forms
from django.template import Context, Template
from django.utils import translation


@pytest.mark.parametrize(
    ("language", "text"),
    [("vi", "03/04/2027 09:30"), ("vi", "2027-04-03 09:30"), ("zh-hans", "2027年4月3日 09:30")],
)
def test_date_input_uses_field_order_of_language(language, text):
    with translation.override(language):
        value = forms.DateTimeField().clean(text)
    assert value.replace(tzinfo=None) == datetime(2027, 4, 3, 9, 30)


@pytest.mark.parametrize("language", ["vi", "zh-hans"])
def test_number_output_uses_decimal_point(language):
    with translation.override(language):
        assert Template("{{ number }}").render(Context({"number": 1234.5})) == "1234.5"
