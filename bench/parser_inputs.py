"""Small files that expand to as much as each parser's size limit allows."""

import io
import json
import zipfile
from collections.abc import Mapping

import openpyxl
from PIL import Image

MIB = 2**20
PAPER_MANIFEST = json.dumps({"format_version": 1, "title": "Paper", "is_objective": True})
EMOJI = "\N{GRINNING FACE}"  # makes Python store its whole string at four bytes a character


def build_zip(files: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def build_json_array(item: str, size_bytes: int = 16 * MIB) -> str:
    return "[" + ",".join([item] * ((size_bytes - 2) // (len(item) + 1))) + "]"


def build_paper(questions: str) -> bytes:
    return build_zip({"problem.json": PAPER_MANIFEST, "questions.json": questions})


def build_largest_valid_paper() -> bytes:
    options = [{"key": chr(65 + index), "text": "选项" * 15} for index in range(26)]
    keys = [option["key"] for option in options]
    question = {"type": "multiple", "prompt": "题" * 200, "options": options, "answer": keys}
    return build_paper(json.dumps([question] * 2000))


def build_fps(item_content: str, item_count: int = 1) -> bytes:
    item = (
        "<item><title>T</title><time_limit>1</time_limit><memory_limit>64</memory_limit>"
        f"<test_input>1</test_input><test_output>1</test_output>{item_content}</item>"
    )
    return build_zip({"fps.xml": f"<fps>{item * item_count}</fps>"})


def build_zip_directory(entry_count: int) -> bytes:
    """Return a zip whose central directory repeats one entry."""
    content = build_zip({"a": ""})
    start, end = content.index(b"PK\1\2"), content.index(b"PK\5\6")
    directory, trailer = content[start:end] * entry_count, content[end:]
    size_field = len(directory).to_bytes(4, "little")
    return content[:start] + directory + trailer[:12] + size_field + trailer[16:]


def build_workbook(part_name: str, closing_tag: str, element: str, count: int) -> bytes:
    """Return a workbook with `count` copies of `element` before `closing_tag` in one part."""
    buffer, workbook = io.BytesIO(), openpyxl.Workbook()
    workbook.worksheets[0].append(["number", "name"])
    workbook.save(buffer)
    with zipfile.ZipFile(buffer) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert closing_tag.encode() in parts[part_name]
    inserted = element * count + closing_tag
    parts[part_name] = parts[part_name].replace(closing_tag.encode(), inserted.encode(), 1)
    return build_zip(parts)


def build_image(image_format: str, mode: str, side_px: int, **options: object) -> bytes:
    buffer = io.BytesIO()
    Image.new(mode, (side_px, side_px)).save(buffer, image_format, **options)
    return buffer.getvalue()
