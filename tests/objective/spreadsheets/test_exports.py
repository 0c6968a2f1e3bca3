import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.spreadsheets.writers import write_spreadsheet
from objective.spreadsheets.exports import TEMPLATE_ROWS, iter_question_rows
from problems.packages.questions import QuestionSpec
from tests.factories.papers import (
    MULTIPLE_CHOICE_QUESTION,
    SINGLE_CHOICE_QUESTION,
    TRUE_FALSE_QUESTION,
    build_options,
)
from tests.factories.spreadsheets import read_questions_and_errors

CELL_TEXTS = st.text("='-+@\",;|\n a1é题", min_size=1, max_size=8).filter(
    lambda text: text == text.strip()
)


def export_and_import(questions, extension):
    content = write_spreadsheet({"Questions": iter_question_rows(questions)}, extension)
    return read_questions_and_errors(content)


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_template_imports_without_errors(extension):
    content = write_spreadsheet({"Questions": TEMPLATE_ROWS}, extension)
    questions, errors = read_questions_and_errors(content)
    assert [question.type for question in questions] == ["single", "multiple", "judge"]
    assert errors == []


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_export_round_trips_code_and_whitespace(extension):
    texts = ["'+'", "A", "+'", " x ", "-'a'", "  *\n***\n", "007"]
    fields = {"key": "q", "prompt": "  a\n\tb\n", "options": build_options(*texts), "answer": ["A"]}
    questions = [QuestionSpec.model_validate(SINGLE_CHOICE_QUESTION | fields)]
    assert export_and_import(questions, extension) == (questions, [])


@settings(max_examples=60)
@given(CELL_TEXTS, st.lists(CELL_TEXTS, min_size=3, max_size=6), st.sampled_from(["csv", "xlsx"]))
def test_export_round_trips_generated_text(prompt, option_texts, extension):
    fields = {"also_accept": [["B"], ["A", "B"]], "void": True, "weight": 0.25, "key": prompt}
    fields |= {"prompt": prompt, "options": build_options(*option_texts)}
    questions = list(
        map(QuestionSpec.model_validate, [MULTIPLE_CHOICE_QUESTION | fields, TRUE_FALSE_QUESTION])
    )
    assert export_and_import(questions, extension) == (questions, [])
