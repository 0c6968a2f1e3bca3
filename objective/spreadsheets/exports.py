"""Writes questions in the format that `read_questions` reads, so nothing here is translated."""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from common.spreadsheets.writers import CellValue
from problems.packages.questions import QuestionSpec, QuestionType

MIN_OPTION_COLUMNS = 4
TEMPLATE_ROWS: list[list[CellValue]] = [
    ["Type", "Question", "A", "B", "C", "D", "E", "Answer", "Explanation", "Weight", "ID"],
    ["single", "What is $2^{10}$?", "512", "1000", "1024", "2048", "", "C", "Double ten times.", 1],
    ["multiple", "Which of these are prime?", "2", "9", "11", "15", "21", "A,C", "", 2],
    ["judge", "Binary search needs sorted data.", "", "", "", "", "", "true", "", 1],
]


def iter_question_rows(questions: Sequence[QuestionSpec]) -> Iterator[list[CellValue]]:
    """Yield the header and a row per question. Option keys become letters, by position."""
    column_count = max([MIN_OPTION_COLUMNS, *(len(question.options) for question in questions)])
    letters = ascii_uppercase[:column_count]
    trailing_headings = ["Answer", "Explanation", "Weight", "ID", "Also accept", "Void"]
    yield ["Type", "Question", *letters, *trailing_headings]
    for question in questions:
        yield _build_question_row(question, letters)


def _build_question_row(question: QuestionSpec, letters: str) -> list[CellValue]:
    is_true_false = question.type == QuestionType.JUDGE
    option_texts = [] if is_true_false else [option.text for option in question.options]
    exported_keys = {
        option.key: option.key if is_true_false else letters[index]
        for index, option in enumerate(question.options)
    }
    answer, *alternatives = (
        ",".join(exported_keys[key] for key in keys)
        for keys in [question.answer, *question.also_accept]
    )
    return [
        question.type.value,
        question.prompt,
        *option_texts,
        *[""] * (len(letters) - len(option_texts)),
        answer,
        question.explanation,
        question.weight,
        question.key,
        " or ".join(alternatives),
        "yes" if question.void else "",
    ]
