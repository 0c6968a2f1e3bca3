import subprocess
import sys

import pytest
from django.utils import translation

from common import i18n
from common.i18n import gettext, gettext_noop, ngettext
from common.templatetags import stored_text
from problems.packages import PackageError
from problems.selectors import version_notes
from problems.selectors.version_notes import translate_version_note
from tests.factories.external_packages import (
    load_format_example,
    parse_all_problems,
    replace_in_file,
)
from tests.support.problem_editor import save_problem_form


def test_gettext_uses_active_language():
    with translation.override("vi"):
        assert gettext("Yes") == translation.gettext("Yes") != "Yes"
        assert ngettext("%(size)d byte", "%(size)d bytes", 2, size=2) == "2 byte"
        assert gettext_noop("Yes") == "Yes"
    assert gettext("Yes") == "Yes"


def test_ngettext_returns_english_without_importing_django():
    script = (
        "import sys; from common.i18n import ngettext; "
        "print(ngettext('test', 'tests', 2), 'django' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "tests False\n"


class BracketTranslator:
    """Wraps every message in brackets, unless translation is deactivated."""

    def gettext(self, message):
        return f"[{message}]" if translation.get_language() else message


@pytest.fixture
def bracket_translation(monkeypatch):
    monkeypatch.setattr(i18n, "_get_translator", BracketTranslator)
    monkeypatch.setattr(version_notes, "gettext", BracketTranslator().gettext)
    monkeypatch.setattr(stored_text, "gettext", BracketTranslator().gettext)


def test_package_error_translates_message_but_not_location(bracket_translation):
    files = replace_in_file(
        load_format_example("kattis-2025"), "problem.yaml", "limits:", "limits:\n  output: -1"
    )
    with pytest.raises(PackageError) as raised:
        parse_all_problems(files)
    assert str(raised.value) == (
        'problem.yaml: limits.output: ["-1" is invalid.] [The value must be greater than 0.]'
    )


def test_version_note_is_stored_in_english(make_client, setter, problem, bracket_translation):
    client = make_client(setter)
    client.cookies["django_language"] = "vi"
    save_problem_form(client, problem, title="Other", samples="2")
    assert problem.version.note == "Changed title, samples"
    assert translate_version_note(problem.version.note) == "[Changed [title], [samples]]"
