import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from problems.models import Problem
from problems.packages.files import CHUNK_BYTES
from problems.selectors.files import open_version_files
from tests.factories.packages import make_zip, read_package
from tests.support.problem_editor import build_editor_url, save_files, save_problem_form

MANIFEST = "testcases:\n  - {in: 1.in, out: 1.out}\n"
GBK_FILES = {"init.yml": MANIFEST, "1.in": "2\n", "1.out": "偶数\r\n".encode("gbk")}
WARNING = "not UTF-8, so correct solutions may fail: 1.out. Detected encoding: GBK"


def build_gbk_upload():
    return SimpleUploadedFile("tests.zip", make_zip(GBK_FILES))


def read_answer(version):
    with open_version_files(version) as files:
        return files["1.out"].read(100)


@pytest.mark.parametrize(
    ("answer", "encoding"),
    [
        ("".join(f"Case {n}: {'是否'[n % 2]}\n" for n in range(99)).encode("gbk"), "gb18030"),
        (b"1 " * CHUNK_BYTES + "无解".encode("gbk"), "gb18030"),
        ("請輸入兩個整數".encode("cp950"), "big5hkscs"),
        ("Größe".encode("cp1252"), "cp1252"),
        (("x" + "偶" * CHUNK_BYTES).encode(), ""),
        ("偶数".encode("utf-16"), ""),
        (b"\x89PNG\0\xff", "binary"),
    ],
    ids=range(7),
)
def test_read_packages_detects_encoding_of_test_data(answer, encoding):
    package, _contents = read_package(GBK_FILES | {"1.out": answer})
    assert package.files["1.out"].encoding == encoding
    assert any("1.out" in warning for warning in package.warnings) == bool(encoding)


def test_read_packages_ignores_encoding_of_binary_data():
    package, contents = read_package(GBK_FILES | {"init.yml": "binary_data: true\n" + MANIFEST})
    assert (package.warnings, contents[0][1]) == ((), GBK_FILES["1.out"])


def test_read_packages_reports_guessed_statement_encoding():
    package, _contents = read_package(GBK_FILES | {"statement.md": "判断奇偶".encode("gbk")})
    assert any("statement.md is not UTF-8" in warning for warning in package.warnings)


@pytest.fixture
def owner_client(make_client, setter, problem):
    client = make_client(setter)
    assert (
        WARNING in save_problem_form(client, problem, test_zip=build_gbk_upload(), samples="").text
    )
    return client


def test_admin_converts_data_as_new_version(owner_client, problem):
    old_version = problem.version
    assert "Convert to UTF-8" in owner_client.get(build_editor_url(problem, "change")).text
    response = owner_client.post(
        build_editor_url(problem, "files/convert"), {"encoding": "auto"}, follow=True
    )
    problem.refresh_from_db()
    assert "Converted 1.out from GBK" in response.text
    assert "Convert to UTF-8" not in response.text
    assert read_answer(problem.version) == "偶数\n".encode()
    assert read_answer(old_version) == "偶数\n".encode("gbk")


def test_verify_offers_conversion_of_data_stored_without_encoding(owner_client, problem):
    rows = {name: row[:5] for name, row in problem.version.file_rows.items()}
    problem.versions.filter(pk=problem.version.pk).update(file_rows=rows)
    assert WARNING not in owner_client.get(build_editor_url(problem, "verify")).text
    assert WARNING in owner_client.post(build_editor_url(problem, "verify"), follow=True).text
    owner_client.post(build_editor_url(problem, "files/convert"), {"encoding": "auto"})
    problem.refresh_from_db()
    assert read_answer(problem.version) == "偶数\n".encode()


def test_admin_keeps_version_when_encoding_is_invalid(owner_client, problem):
    save_files(owner_client, problem, {"1.out": b"caf\xe9\n"})
    version_count = problem.versions.count()
    response = owner_client.post(
        build_editor_url(problem, "files/convert"), {"encoding": "gb18030"}, follow=True
    )
    assert "1.out: The file is not valid GBK" in response.text
    assert problem.versions.count() == version_count


def test_admin_hides_conversion_form_when_data_is_declared_binary(owner_client, problem):
    save_files(owner_client, problem, {"init.yml": "binary_data: true\n" + MANIFEST})
    assert "Convert to UTF-8" not in owner_client.get(build_editor_url(problem, "change")).text


@pytest.mark.parametrize("route", ["import", "{}/test-data"])
@pytest.mark.parametrize(
    ("options", "message", "encoding"),
    [({}, WARNING, "gbk"), ({"convert_encoding": "auto"}, "Converted 1.out", "utf-8")],
)
def test_api_converts_data_only_on_request(
    make_client, setter, problem, route, options, message, encoding
):
    url = "/api/v1/problems/" + route.format(problem.display_id)
    response = make_client(setter).post(url, {"file": build_gbk_upload(), **options})
    assert message in response.text
    assert (WARNING in response.text) == (not options)
    assert read_answer(Problem.objects.latest("pk").version) == "偶数\n".encode(encoding)
