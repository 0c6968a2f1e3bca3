"""Messages are stored as a code and parameters."""

import copy
import json
import pickle

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from common.messages import Message
from judging.engine.results import CaseResult
from judging.engine.verdicts import Verdict
from judging.results import CASE_RESULTS_ADAPTER
from objective.models import PaperChange
from operations.services.backups.tables import dump_table, load_table
from problems.messages import catalog
from problems.messages.encoding import MARKER, decode_message, encode_message
from problems.models import Problem

MESSAGE = catalog.OUTPUT_FILE_EMPTY.with_parameters(name='100% "số".out')
ENGLISH_TEXT = 'The program wrote nothing to 100% "số".out.'


@pytest.fixture
def paper_change(setter):
    paper = Problem.objects.create(title="Quiz", owner=setter, kind=Problem.Kind.PAPER)
    return PaperChange.objects.create(paper=paper, summary=MESSAGE)


def assert_is_message(text):
    assert (text, text.code, text.parameters) == (ENGLISH_TEXT, MESSAGE.code, MESSAGE.parameters)


def test_catalog_has_unique_codes():
    messages = [value for value in vars(catalog).values() if isinstance(value, Message)]
    assert len(messages) == len(catalog.MESSAGES_BY_CODE)


@pytest.mark.parametrize(
    "round_trip",
    [
        copy.deepcopy,
        lambda message: pickle.loads(pickle.dumps(message)),
        lambda message: str(ValueError(message)),
        lambda message: decode_message(encode_message(message)),
    ],
)
def test_message_keeps_code_and_parameters(round_trip):
    assert_is_message(round_trip(MESSAGE))


def test_decode_restores_nested_message():
    decoded = decode_message(encode_message(catalog.append_details(MESSAGE, "log\n")))
    assert decoded == f"{ENGLISH_TEXT}\nlog"
    assert_is_message(decoded.parameters["heading"])


def test_decode_uses_current_catalog_text(monkeypatch):
    stored_text = encode_message(MESSAGE)
    new_message = Message(MESSAGE.code, "%(name)s is empty.")
    monkeypatch.setitem(catalog.MESSAGES_BY_CODE, MESSAGE.code, new_message)
    assert decode_message(stored_text) == '100% "số".out is empty.'


def test_encode_escapes_output_that_resembles_a_message():
    program_output = encode_message(MESSAGE)
    assert decode_message(encode_message(program_output)) == program_output


@pytest.mark.parametrize(
    "suffix", ["", "text", "1", "{}", '{"code": "unknown"}', '{"code": []}', "[" * 5000]
)
def test_decode_keeps_old_text_that_starts_with_marker(suffix):
    assert decode_message(MARKER + suffix) == MARKER + suffix


def test_case_rows_keep_message():
    rows = CASE_RESULTS_ADAPTER.dump_python([CaseResult(Verdict.WA, 1, 1, 1, MESSAGE)], mode="json")
    assert_is_message(CASE_RESULTS_ADAPTER.validate_python(json.loads(json.dumps(rows)))[0].note)


def test_field_keeps_message(paper_change):
    assert_is_message(PaperChange.objects.get(summary=MESSAGE).summary)


def test_backup_keeps_message(paper_change):
    model = MigrationLoader(connection).project_state().apps.get_model("objective.PaperChange")
    lines = list(dump_table(model))
    PaperChange.objects.all().delete()
    load_table(model, lines)
    assert_is_message(PaperChange.objects.get(pk=paper_change.pk).summary)
