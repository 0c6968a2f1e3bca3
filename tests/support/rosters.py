from tests.factories.spreadsheets import confirm_import
from tests.factories.uploads import build_upload
from tests.support.pages import build_url


def preview_roster(teacher_client, course, roster_csv, prefix=""):
    form = {"file": build_upload(roster_csv.encode(), "roster.csv"), "prefix": prefix}
    return teacher_client.post(build_url("roster-import", course), form)


def upload_roster(teacher_client, course, roster_csv, prefix=""):
    return confirm_import(
        teacher_client,
        preview_roster(teacher_client, course, roster_csv, prefix),
        {"prefix": prefix},
    )
