"""Reads questions from an uploaded table."""

import re
from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any

import pydantic

from common.diagnostics import Diagnostics
from common.i18n import gettext, gettext_noop
from common.spreadsheets.headings import (
    build_spelling_map,
    normalize_heading,
    normalize_text,
    normalize_word,
)
from common.spreadsheets.readers import CorruptedCell
from common.spreadsheets.tables import Column, Record, Table, TableSchema, has_content
from problems.packages.questions import (
    MAX_QUESTIONS,
    MAX_REPORTED_ERRORS,
    QuestionSpec,
    QuestionType,
    list_validation_errors,
)

from .answers import CellError, parse_answer, parse_boolean

FIELD_BY_HEADING = build_spelling_map(
    type="type questiontype kind 题型 类型 loại loạicâuhỏi",
    prompt="prompt question questiontext stem 题目 题干 câuhỏi nộidung nộidungcâuhỏi",
    answer="answer answers correct correctanswer correctanswers answerkey 答案 正确答案 "
    "đápán đápánđúng",
    explanation="explanation feedback 解析 答案解析 giảithích lờigiải",
    weight="weight points marks 分值 分数 权重 điểm trọngsố",
    key="id key",
    also_accept="alsoaccept 备选答案 đápánkhác",
    void="void 作废 hủy huỷ",
)
OPTION_WORD = "(?:option|choice|选项|đápán|phươngán|lựachọn)"
OPTION_HEADING = re.compile(
    f"(?:{OPTION_WORD}|answer(?!s))?([a-z])|(?:{OPTION_WORD}|answer)([1-9][0-9]?)"
)
TYPE_BY_SPELLING = build_spelling_map(
    single="single singlechoice 单选 单选题 mộtđápán mộtlựachọn",
    multiple="multiple multi multiplechoice multipleanswer multipleresponse 多选 多选题 "
    "nhiềuđápán nhiềulựachọn",
    judge="judge truefalse trueorfalse tf 判断 判断题 đúngsai đúnghaysai",
)
COLUMN_TITLES = {"prompt": "Question", "key": "ID", "also_accept": "Also accept"}
# The apostrophe that our CSV export puts before text that would be evaluated as a formula.
FORMULA_GUARD = re.compile(r"^'(?='*\s*[-=+@])")


def match_heading(heading: str) -> str:
    """Return a field's name, an option's letter, or an empty string."""
    name = normalize_heading(heading)
    if option := OPTION_HEADING.fullmatch(name):
        return option[1].upper() if option[1] else ascii_uppercase[int(option[2]) - 1 :][:1]
    return FIELD_BY_HEADING.get(name, "")


def match_columns(columns: Sequence[Column]) -> list[str]:
    fields = [match_heading(column.heading) for column in columns]
    if "answer" in fields:
        return fields
    # Without an answer column, "Key" means the answer key, not the question's ID.
    return [
        "answer" if normalize_word(column.heading) == "key" else fields[column.index]
        for column in columns
    ]


def get_labels() -> dict[str, str]:
    return {
        "prompt": gettext("Question"),
        "answer": gettext("Answer"),
        "type": gettext("Type"),
        "explanation": gettext("Explanation"),
        "weight": gettext("Weight"),
        "key": gettext("ID"),
        "also_accept": gettext("Also accept"),
        "void": gettext("Void"),
    } | {letter: gettext("Option %(key)s", key=letter) for letter in ascii_uppercase}


QUESTION_SCHEMA = TableSchema(
    get_labels=get_labels,
    match_heading=match_heading,
    match_columns=match_columns,
    is_complete=lambda fields: "prompt" in fields and bool({"answer", "key"} & fields),
    incomplete_message=gettext_noop(
        "No columns have the headings “Question” and “Answer”. "
        "Select these columns, or start from the template."
    ),
)


def read_questions(table: Table, diagnostics: Diagnostics) -> list[QuestionSpec]:
    """Return the valid questions. Each error in `diagnostics` names its row and column."""
    questions: list[QuestionSpec] = []
    location_by_key: dict[str, str] = {}
    for record in (record for layout in table.used_layouts for record in layout.iter_records()):
        if len(diagnostics.errors) >= MAX_REPORTED_ERRORS:
            diagnostics.add_error(
                "",
                "",
                gettext("There are too many errors, so the remaining rows were not checked."),
            )
            break
        if record.has_summary_label and not any(map(_is_answer_or_option, record.cells)):
            record.ignore(gettext("Summary or footer"))
        elif question := _read_question(record, diagnostics):
            questions.append(question)
            location = location_by_key.setdefault(question.key or "", record.location)
            if question.key and location != record.location:
                message = gettext("%(location)s has the same ID.", location=location)
                diagnostics.add_error(record.location, "ID", message)
        if len(questions) > MAX_QUESTIONS:
            message = gettext(
                "A paper can have at most %(limit)s questions.", limit=f"{MAX_QUESTIONS:,}"
            )
            diagnostics.add_error("", "", message)
            return []
    if not questions and not diagnostics.has_errors:
        diagnostics.add_error("", "", gettext("There are no questions below the header row."))
    return questions


def _is_answer_or_option(field: str) -> bool:
    return field == "answer" or field in ascii_uppercase


def _read_question(record: Record, diagnostics: Diagnostics) -> QuestionSpec | None:
    try:
        _check_row_width(record, diagnostics)
        return QuestionSpec.model_validate(_build_json_item(record))
    except CellError as error:
        errors = [error.args]
    except pydantic.ValidationError as error:
        errors = list_validation_errors(error)
    for field, message in errors:
        diagnostics.add_error(
            record.location, COLUMN_TITLES.get(field, field.capitalize()), message
        )
    return None


def _check_row_width(record: Record, diagnostics: Diagnostics) -> None:
    """Warn about extra cells, such as the C of an unquoted A,C in a CSV file."""
    layout = record.layout
    width = 1 + max(
        column.index for column in layout.columns if column.heading or layout.fields[column.index]
    )
    if any(map(has_content, record.row[width:])):
        message = gettext("%(location)s has text past the last heading, which was ignored.")
        diagnostics.add_warning(message % {"location": record.location})


def _is_exported(record: Record) -> bool:
    """Return whether `iter_question_rows` wrote the row, so its text and letters are exact."""
    return "key" in record.cells and {"also_accept", "void"} <= set(record.layout.fields)


def _clean_cells(record: Record) -> dict[str, str]:
    cells, is_exported = {}, _is_exported(record)
    for field, cell in record.cells.items():
        if isinstance(cell, CorruptedCell):
            raise CellError(field, cell.reason)
        # With a second apostrophe, as in '+', the first is a quotation mark.
        has_guard = not record.layout.sheet.name and (is_exported or cell.count("'") == 1)
        cells[field] = FORMULA_GUARD.sub("", cell) if has_guard else cell
    options = [text for field, text in cells.items() if len(field) == 1]
    if is_exported or len({text.strip() for text in options}) < len(set(options)):
        return cells  # stripping would make options equal that differ only in whitespace
    return {field: _strip_padding(text) for field, text in cells.items()}


def _strip_padding(text: str) -> str:
    """Strip whitespace, but keep the indentation of the first of several lines."""
    return re.sub(r"\A\s*\n", "", text.rstrip()) if "\n" in text.strip() else text.strip()


def _build_json_item(record: Record) -> dict[str, Any]:
    """Return the row as an item of questions.json."""
    cells = _clean_cells(record)
    for field in ("prompt", "answer"):
        if field not in cells:
            raise CellError(field, gettext("This cell is empty."))
    options = {letter: cells[letter] for letter in ascii_uppercase if letter in cells}
    question_type = _parse_type(cells, options)
    # An export refers to options only by letter, so answers must not match their text.
    uses_letters_only = _is_exported(record) and question_type != QuestionType.JUDGE
    texts = dict.fromkeys(options, "") if uses_letters_only else options
    answer = parse_answer("answer", cells["answer"], question_type, texts)
    question_type = question_type or (
        QuestionType.MULTIPLE if len(answer) > 1 else QuestionType.SINGLE
    )
    alternatives = re.split(r"\s+(?:or|hoặc)\s+|[|或]", cells.get("also_accept", ""))
    return {
        "type": question_type,
        "prompt": cells["prompt"],
        "options": [{"key": letter, "text": text} for letter, text in options.items()],
        "answer": answer,
        "also_accept": [
            parse_answer("also_accept", text, question_type, texts) for text in alternatives if text
        ],
        "explanation": cells.get("explanation"),
        "key": cells.get("key"),
        "weight": _parse_weight(cells.get("weight", "1")),
        "void": parse_boolean("void", cells.get("void", "no")),
    }


def _parse_type(cells: Mapping[str, str], options: Mapping[str, str]) -> str:
    """Return an empty string if the answer decides between single and multiple choice."""
    if "type" not in cells:
        return "" if options else QuestionType.JUDGE
    if question_type := TYPE_BY_SPELLING.get(normalize_word(cells["type"])):
        return question_type
    message = gettext("“%(text)s” is not single, multiple or judge.", text=cells["type"][:40])
    raise CellError("type", message)


def _parse_weight(text: str) -> float:
    if not re.fullmatch(r"[0-9]{1,6}(?:[.,][0-9]{1,2})?", normalize_text(text)):
        message = gettext("“%(text)s” is not a number with at most two decimals.", text=text[:40])
        raise CellError("weight", message)
    return float(normalize_text(text).replace(",", "."))
