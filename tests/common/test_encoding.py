import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.encoding import ZIP_NAME_ENCODINGS, decode_text, report_encoding_guesses

WORDS = {
    "gbk": [
        "和",
        "是",
        "否",
        "无解",
        "答案",
        "错误",
        "平均分",
        "最大值",
        "请输入",
        "不是闰年",
        "素数",
        "偶数",
        "面积",
        "数据",
    ],
    "cp950": ["無解", "答案", "錯誤", "平均分", "最大值", "請輸入", "不是閏年", "面積", "資料"],
    "cp1252": [
        "café",
        "résultat",
        "größer",
        "número",
        "año",
        "João",
        "°C",
        "±",
        "£5",
        "don\u2019t",
        "“ok”",
        "\u2013",
    ],
}


def build_source(words):
    statements = "".join(f'  if (n == {i}) puts("{word}");\n' for i, word in enumerate(words))
    return f'#include <stdio.h>\nint main() {{\n  int n;\n  scanf("%d", &n);\n{statements}}}\n'


@settings(max_examples=300)
@given(st.text(st.characters(min_codepoint=0xA1, max_codepoint=0x9FFF), min_size=1, max_size=3))
def test_decode_text_returns_utf8_with_rare_characters(characters):
    text = f"Question,Answer\nWhich of these is the character {characters} in the name?,A\n"
    assert decode_text(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_decode_text_detects_windows_encodings(encoding):
    text = "题目,答案\n下列哪个选项是正确的?,A\n"
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Student number,Name\r\n2024000,黄鑫\r\n2024001,谢刚\r\n", "gbk"),
        ('int main() {\n  printf("和=%d\\n", a + b);\n}\n', "gbk"),
        ("Student number,Name\r\n2024000,陳雅婷\r\n2024001,林志豪\r\n", "cp950"),
        ("Student number,Name\r\n2024000,Zoë Müller\r\n", "cp1252"),
        ("Student number\tName\r\n2024000\t黄鑫\r\n", "utf-16-le"),
    ],
)
def test_decode_text_detects_encoding_of_short_text(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", WORDS)
@pytest.mark.parametrize("repeat_count", [1, 9])
def test_decode_text_returns_source_with_one_distinct_word(encoding, repeat_count):
    sources = [build_source([word] * repeat_count) for word in WORDS[encoding]]
    assert [decode_text(source.encode(encoding)) for source in sources] == sources


@pytest.mark.parametrize("encoding", ["gbk", "cp950"])
def test_decode_text_returns_source_with_random_words(encoding):
    generator = random.Random(0)
    sources = [build_source(generator.choices(WORDS[encoding], k=3)) for _ in range(50)]
    assert [decode_text(source.encode(encoding)) for source in sources] == sources


@pytest.mark.parametrize("encoding", WORDS)
def test_decode_text_returns_manifest_with_numbered_file_names(encoding):
    texts = ["".join(f"- in: {word}{i}.in\n" for i in range(12)) for word in WORDS[encoding]]
    assert [decode_text(text.encode(encoding)) for text in texts] == texts


@pytest.mark.parametrize(
    ("word", "encoding"), [("数据", "gbk"), ("数据", "utf-8"), ("données", "cp437")]
)
def test_decode_text_returns_zip_names_with_repeated_word(word, encoding):
    names = "\n".join(f"{word}/{word}{index}.in" for index in range(12))
    data = names.encode(encoding)
    assert decode_text(data, legacy_encodings=ZIP_NAME_ENCODINGS, default=None) == names


@pytest.mark.parametrize(
    "first_line", ["# -*- coding: gbk -*-", '<meta charset="windows-1252">', "BMI指数", "%PDF-"]
)
def test_decode_text_returns_utf8_despite_declaration_or_signature(first_line):
    text = f'{first_line}\nprint("答案")\n'
    assert decode_text(text.encode()) == text


def test_decode_text_returns_four_byte_gb18030_characters():
    text = "学号,姓名\n2024000,刘𬎆\n2024001,王㛃\n"
    assert decode_text(text.encode("gb18030")) == text


def test_decode_text_returns_none_for_binary_data():
    assert decode_text(bytes(range(256))) is None


def test_decode_text_composes_vietnamese_tone_marks():
    data = "Name\nNguyê\u0303n Văn Đư\u0301c\n".encode("cp1258")
    assert decode_text(data) == "Name\nNguyễn Văn Đức\n"


@pytest.mark.parametrize(("encoding", "warning_count"), [("gbk", 1), ("utf-8", 0), ("utf-16", 0)])
def test_decode_text_reports_only_guessed_encodings(encoding, warning_count):
    warnings = []
    with report_encoding_guesses(warnings.append):
        decode_text("计算总和".encode(encoding), name="statement.md")
    assert len(warnings) == warning_count
    assert all("statement.md is not UTF-8 and was read as GBK" in text for text in warnings)
