import json
import logging

import pytest

from common.logging import JsonFormatter, PlainFormatter


@pytest.fixture
def forged_record():
    return logging.makeLogRecord({"msg": "Hello %s", "args": ("x\n2030 ERROR forged",)})


def test_plain_formatter_indents_continuation_lines(forged_record):
    assert PlainFormatter().format(forged_record).splitlines()[1] == "  2030 ERROR forged"


def test_json_formatter_keeps_newline_inside_message(forged_record):
    fields = json.loads(JsonFormatter().format(forged_record))
    assert fields["message"] == "Hello x\n2030 ERROR forged"
