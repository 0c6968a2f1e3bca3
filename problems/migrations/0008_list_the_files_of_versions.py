"""A version was one zip, of 1.in, 1.out and so on or of a bundle's files. That becomes a pack."""

import codecs
import hashlib
import io
import json
import uuid
import zipfile
from collections import Counter
from pathlib import PurePosixPath
from typing import IO, Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import migrations

MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
Row = list[Any]  # digest, size, is_normal, pack, member


def convert(apps: Any, schema_editor: Any) -> None:
    packs = apps.get_model("problems", "Pack").objects
    numbers: Counter[int] = Counter()
    members: dict[str, dict[str, Row]] = {}
    versions = apps.get_model("problems", "ProblemVersion").objects
    for pk in list(versions.order_by("pk").values_list("pk", flat=True)):
        version = versions.get(pk=pk)
        problem, name = version.problem, str(version.package)
        if name not in members:  # versions that differ only in their samples share a zip
            size, digest = version.package_bytes, version.digest
            pack = packs.create(problem=problem, file=name, size=size, digest=digest)
            members[name] = _members(name, pack.pk)
        version.file_rows = members[name]
        if version.case_rows:
            _convert_tests(version, packs)
        numbers[problem.pk] += 1
        version.number = numbers[problem.pk]
        listing = sorted((path, row[0]) for path, row in version.file_rows.items())
        version.digest = hashlib.sha256(repr(listing).encode()).hexdigest()
        if problem.version_id == version.pk:  # what the others' were is not known
            version.facts = _facts(problem)
        version.save()


def _members(name: str, pack_id: int) -> dict[str, Row]:
    if not default_storage.exists(name):  # its problem is as broken as it was, but the site opens
        return {}
    rows = {}
    with default_storage.open(name) as file, zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            with archive.open(entry) as member:
                rows[entry.filename] = [*_measure(member), pack_id, entry.filename]
    return rows


def _measure(stream: IO[bytes]) -> tuple[str, int, bool]:
    digest, size, is_normal, last = hashlib.sha256(), 0, True, b"\n"
    while chunk := stream.read(1 << 20):
        is_normal &= b"\r" not in chunk and bool(size or not chunk.startswith(MARKS))
        digest.update(chunk)
        size, last = size + len(chunk), chunk[-1:]
    return digest.hexdigest(), size, is_normal and last == b"\n"


def _convert_tests(version: Any, packs: Any) -> None:
    members, cases, lines = version.file_rows, [], ["testcases:"]
    version.file_rows = rows = {}
    for number, (old, given, answer) in enumerate(_named(version.case_rows), 1):
        case = {"input": given, "answer": answer, "points": old["points"]}
        keys = {"in": given, "out": answer, "points": old["points"]}
        if members:
            rows[given], rows[answer] = members[f"{number}.in"], members[f"{number}.out"]
            if not (rows[given][2] and rows[answer][2]):
                case["is_binary"] = keys["binary_data"] = True
        if not old["points"]:
            keys["gate"] = False
        cases.append(case)
        pairs = (f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items())
        lines.append(f"  - {{{', '.join(pairs)}}}")
    version.plan_data, version.outline = {"cases": cases}, {"tests": len(cases)}
    rows["init.yml"] = _store(version.problem, "\n".join([*lines, ""]).encode(), packs)


def _named(cases: list[dict[str, Any]]) -> list[tuple[dict[str, Any], str, str]]:
    """Only the inputs' names were kept. If those do not tell the files apart, numbers do."""
    named = [
        (case, case["name"], str(PurePosixPath(case["name"]).with_suffix(".out"))) for case in cases
    ]
    names = {name for _, *pair in named for name in pair if "\\" not in name} - {"init.yml"}
    if len(names) == 2 * len(cases):
        return named
    return [(case, f"{number}.in", f"{number}.out") for number, case in enumerate(cases, 1)]


def _store(problem: Any, content: bytes, packs: Any) -> Row:
    digest, zipped = hashlib.sha256(content).hexdigest(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(digest, content)
    name = default_storage.save(f"packages/{uuid.uuid4()}.zip", ContentFile(zipped.getvalue()))
    identity = hashlib.sha256(digest.encode()).hexdigest()
    pack = packs.create(problem=problem, file=name, size=len(zipped.getvalue()), digest=identity)
    return [digest, len(content), False, pack.pk, digest]


def _facts(problem: Any) -> dict[str, Any]:
    facts = {"title": problem.title, "statement": problem.statement}
    if problem.kind != "bundle":
        names = ("time_limit_ms", "memory_limit_mb", "comparison")
        return facts | {name: getattr(problem, name) for name in names}
    fields = (field.name for field in problem.evaluation._meta.fields)
    return facts | {
        name: getattr(problem.evaluation, name) for name in fields if name not in ("id", "problem")
    }


class Migration(migrations.Migration):
    dependencies = [("problems", "0007_packs")]

    operations = [migrations.RunPython(convert)]
