"""Builders and readers for table imports."""

import io

import openpyxl

from common.diagnostics import Diagnostics
from common.spreadsheets.layouts import load_table
from objective.spreadsheets.questions import QUESTION_SCHEMA, read_questions


def build_workbook(rows_by_sheet, hidden=()):
    workbook, output = openpyxl.Workbook(), io.BytesIO()
    workbook.remove(workbook.active)
    for name, rows in rows_by_sheet.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    workbook.save(output)
    return output.getvalue()


def read_question_sheet(content, diagnostics=None):
    diagnostics = diagnostics or Diagnostics()
    return read_questions(load_table(content, QUESTION_SCHEMA, diagnostics), diagnostics)


def read_questions_and_errors(content):
    diagnostics = Diagnostics()
    questions = read_question_sheet(content, diagnostics)
    return questions, [str(error) for error in diagnostics.errors]


def post_preview_options(client, response, options):
    """Post the form of the preview page in `response`."""
    data = {"upload": response.context["preview"].token, **options}
    return client.post(response.request["PATH_INFO"], data)


def confirm_import(client, response, options):
    return post_preview_options(
        client, response, {"import": response.context["preview"].digest, **options}
    )
