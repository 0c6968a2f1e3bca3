import io
import tracemalloc

import pytest

from common.diagnostics import Diagnostics
from problems.packages import limits
from problems.packages.formats.detection import parse_unzipped_upload
from problems.packages.plan import TestCase
from tests.factories.external_packages import (
    get_error_text,
    get_warning_text,
    load_format_example,
    parse_all_problems,
    parse_problem,
)

DOCUMENT = load_format_example("fps")["problems.xml"]
TEST_ELEMENTS = "<test_input>1</test_input><test_output>2</test_output>"


def build_fps(content, prologue=""):
    return f"{prologue}<fps><item><title>Sum</title>{content}</item></fps>".encode()


def test_parse_gives_same_problems_zipped_and_unzipped():
    (stairs, divisor), _ = parse_all_problems(DOCUMENT)
    assert [stairs, divisor] == parse_all_problems({"problem.xml": DOCUMENT})[0]
    assert stairs.files["02.out"] == b"500000000500000000\n"
    assert stairs.metadata.images["image-1"].startswith(b"\x89PNG")
    assert (divisor.metadata.time_limit_ms, divisor.metadata.memory_limit_mb) == (300, 64)
    assert (divisor.plan.checker.convention, divisor.plan.checker.language) == ("hustoj", "c")


@pytest.mark.parametrize(
    "document",
    [
        b"\xef\xbb\xbf" + DOCUMENT,
        b"\r\n" + DOCUMENT.replace(b"\n", b"\r\n"),
        DOCUMENT.decode().replace("UTF-8", "UTF-16").encode("utf-16"),
        DOCUMENT.replace(b"<fps ", b'<!DOCTYPE fps PUBLIC "-//fps//EN" "fps.dtd"><!-- > --><fps '),
    ],
    ids=["BOM", "CRLF", "UTF-16", "DOCTYPE"],
)
def test_parse_ignores_encoding_and_prolog(document):
    assert parse_all_problems(document) == parse_all_problems(DOCUMENT)


def test_parse_streams_test_data_to_disk(tmp_path):
    data = "1234567 " * 2**20
    stream = io.BytesIO(build_fps(f"<test_input><![CDATA[{data}]]></test_input><test_output/>"))
    tracemalloc.start()
    [package] = parse_unzipped_upload(stream, tmp_path, Diagnostics())
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert package.files["01.in"].size == len(data)
    assert peak_bytes < len(data) / 3


def test_parse_allows_missing_answers_with_checker():
    package = parse_problem(
        build_fps('<test_input>1</test_input><spj language="C++">int main() {}</spj>')
    )
    assert package.plan.cases == (TestCase("01.in", ""),)


def test_parse_keeps_markdown_statement():
    package = parse_problem(
        build_fps(f"{TEST_ELEMENTS}<description>[md]**a_i**[/md]</description>")
    )
    assert package.metadata.statement == "**a_i**\n"


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (
            f'{TEST_ELEMENTS}<solution language="Pascal">begin end.</solution>',
            "(Sum): solutions/1.txt",
        ),
        (f"{TEST_ELEMENTS}<template>int f();</template>", "template"),
        (f'{TEST_ELEMENTS}<hint>&lt;img src="/a.png"></hint>', "The image /a.png was removed"),
        (
            "<sample_input>1</sample_input><sample_output>2</sample_output>",
            "samples are used as tests",
        ),
    ],
)
def test_parse_warns_of_skipped_content(content, warning):
    assert warning in get_warning_text(build_fps(content))


@pytest.mark.parametrize(
    ("document", "expected_text"),
    [
        (build_fps(""), "item 1 (Sum): The problem has no tests."),
        (build_fps("<remote_oj>bas</remote_oj>"), "another site"),
        (build_fps(f"{TEST_ELEMENTS}<append>main();</append>"), "append: Adding code"),
        (
            build_fps(f'{TEST_ELEMENTS}<spj language="Pascal">begin end.</spj>'),
            "The language Pascal",
        ),
        (build_fps(f"{TEST_ELEMENTS}<spj>registerTestlibCmd(argc, argv);</spj>"), "uses testlib"),
        (build_fps(f"{TEST_ELEMENTS}<test_input/>"), "differ: 2 and 1"),
        (build_fps('<test_input name="a"/><test_output name="b"/>'), "different names"),
        (build_fps(f'{TEST_ELEMENTS}<time_limit unit="h">1</time_limit>'), "must be s or ms"),
        (build_fps(f"{TEST_ELEMENTS}<time_limit>inf</time_limit>"), "time_limit"),
        (build_fps("<test_input>1<b/></test_input>"), "Test data contains the element <b>"),
        (build_fps("&a;", '<!DOCTYPE fps [<!ENTITY a "aa">]>'), "entity declarations"),
        (
            build_fps(TEST_ELEMENTS, '<!DOCTYPE fps [<!ATTLIST item a CDATA "b">]>'),
            "attribute declarations",
        ),
        (
            build_fps(TEST_ELEMENTS, '<?xml version="1.0" encoding="GBK"?>'),
            "Save the file as UTF-8",
        ),
        (build_fps("<a>" * 100), "nested more than"),
        (build_fps("<!--" + "a" * 2 * limits.MIB), "A tag or a comment"),
        (build_fps(TEST_ELEMENTS)[:-3], "Invalid XML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_parse_rejects_invalid_document(document, expected_text):
    assert expected_text in get_error_text(document)


@pytest.mark.parametrize("limit", ["MAX_PROBLEMS", "MAX_FILES", "MAX_UNPACKED_BYTES"])
def test_parse_enforces_upload_limits(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    assert "contains more than" in get_error_text(DOCUMENT)
