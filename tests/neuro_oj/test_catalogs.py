import pytest

from neuro_oj.catalogs.extraction import iter_jinja_messages, list_required_messages
from neuro_oj.catalogs.files import get_message_key, list_catalogs
from neuro_oj.catalogs.validation import get_translation_error, iter_catalog_errors

parametrize_catalogs = pytest.mark.parametrize("catalog", list_catalogs(), ids=str)


@parametrize_catalogs
def test_translations_keep_placeholders_and_markup(catalog):
    assert list(iter_catalog_errors(catalog.read())) == []


@parametrize_catalogs
def test_catalog_translates_every_message(catalog):
    translated_keys = {get_message_key(entry) for entry in catalog.read() if entry.translated()}
    required_keys = set(map(get_message_key, list_required_messages(catalog)))
    assert required_keys - translated_keys == set(), "Run `make messages`."


@parametrize_catalogs
def test_compiled_catalog_matches_source(catalog):
    is_current = catalog.compiled_path.read_bytes() == catalog.read().to_binary()
    assert is_current, "Run `make messages`."


@pytest.mark.parametrize(
    ("source", "expected_keys"),
    [
        ('{{ _("Best %(score)s", score=1) }}', [("", "Best %(score)s", "")]),
        ('{{ pgettext("verb", "Run") }}', [("verb", "Run", "")]),
        (
            '{{ ngettext("%(num)s test", "%(num)s tests", n) }}',
            [("", "%(num)s test", "%(num)s tests")],
        ),
        ("{% trans %}\n  Hello {{ name }}\n{% endtrans %}", [("", "Hello %(name)s", "")]),
        ("{{ _(variable) }}", []),
    ],
)
def test_iter_jinja_messages_finds_literals(source, expected_keys):
    assert list(map(get_message_key, iter_jinja_messages(source, "a.jinja"))) == expected_keys


@pytest.mark.parametrize(
    ("source", "translation", "expected_error"),
    [
        ("%(a)s of <b>%(b)s</b>", "<b>%(b)s</b> 中的 “%(a)s”", ""),
        ("%(count)s tests", "bài", "lacks %(count)s"),
        ("Tests", "%(count)s bài", "adds %(count)s"),
        ('<a href="{url}">See</a>', '<a href="{URL}">Xem</a>', "lacks <a"),
        ("Delete it?", 'Xóa "nó"?', 'adds "'),
        ("%(n)s percent", "%(n)s%", "adds %"),
        ("Under two", "< 2", "adds <"),
    ],
)
def test_get_translation_error_reports_changed_markup(source, translation, expected_error):
    error = get_translation_error(source, translation)
    assert expected_error in error
    assert bool(error) == bool(expected_error)
