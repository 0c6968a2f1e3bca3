from collections.abc import Mapping

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from common.spreadsheets.writers import CONTENT_TYPES, OutputRows, write_spreadsheet


def build_download_response(
    file_stem: str, tables: Mapping[str, OutputRows], extension: str
) -> HttpResponse:
    """Return `tables`, keyed by sheet title, as an attachment. An unknown `extension` is a 404."""
    if extension not in CONTENT_TYPES:
        raise Http404
    disposition = content_disposition_header(True, f"{file_stem}.{extension}")
    headers = {"Content-Type": CONTENT_TYPES[extension], "Content-Disposition": disposition}
    return HttpResponse(write_spreadsheet(tables, extension), headers=headers)
