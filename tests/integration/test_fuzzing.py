"""No input may crash or hang the site. FUZZ=20 runs twenty times as many cases."""

import io
import os
import random
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from django.db import transaction

from common.environment import ASSETS_DIR
from tests.factories.uploads import build_upload
from tests.factories.users import PASSWORD

FUZZ_FACTOR = int(os.environ.get("FUZZ", "1"))
EXAMPLES = ASSETS_DIR / "examples"
SEED_DIRECTORIES = sorted(
    directory
    for kind in ("types", "formats", "bundles", "papers")
    for directory in (EXAMPLES / kind).iterdir()
    if directory.is_dir()
)
METADATA_SUFFIXES = (".yml", ".yaml", ".json", ".xml", ".md", ".tex", ".toml")
EDGE_CASE_VALUES = [
    *(
        b"",
        b"-1",
        b"0",
        b"1e999",
        b".nan",
        b"NaN",
        b"9" * 30,
        b"9" * 5000,
        b"0.0000001",
        b"2147483648",
    ),
    *(b"null", b"true", b"[]", b"{}", b"[[1]]", b'{"a": {}}', b"*a", b"&a [*a]", b"!!set {}"),
    *(
        b"../x",
        b"/",
        b".",
        b"\\",
        b"\0",
        b"\xff",
        b"\\u0000",
        b"\\ud800",
        b"x" * 3000,
        b"(",
        b"%d%s",
    ),
    *(b"[" * 3000, b"{" * 3000, b"<a>" * 3000, "²".encode(), b"2020-13-45"),
]
WORD = re.compile(rb"[\w./%-]+")
VALUE = re.compile(rb'(?<=: )[^,\n]+|(?<=")[^"\n]*(?=")|(?<=>)[^<\n]+')


def mutate_text(rng, text):
    matches = list(rng.choice([WORD, VALUE, VALUE]).finditer(text))
    lines = text.splitlines(keepends=True)
    if matches and rng.random() < 0.8:
        match = rng.choice(matches)
        value = rng.choice([*EDGE_CASE_VALUES, *(rng.choice(matches)[0] for _ in range(8))])
        return text[: match.start()] + value + text[match.end() :]
    start = rng.randrange(len(lines) + 1)
    return b"".join(lines[:start] + lines[rng.randrange(len(lines) + 1) :])


def build_mutated_zip(rng, original):
    files = dict(original)
    for _ in range(rng.choice([1, 1, 2])):
        metadata_names = [name for name in files if name.endswith(METADATA_SUFFIXES)]
        name, probability = rng.choice(list(files)), rng.random()
        if probability < 0.75 and metadata_names:
            name = rng.choice(metadata_names)
            files[name] = mutate_text(rng, files[name])
        elif probability < 0.85:
            files[name] = rng.choice(EDGE_CASE_VALUES)
        else:
            renamed = mutate_text(rng, name.encode()).decode(errors="replace")
            files[renamed or "x"] = files.pop(name)
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    content = bytearray(output.getvalue())
    if rng.random() < 0.1:  # most often in the central directory, which is at the end
        content[-1 - int(len(content) * rng.random() ** 3)] = rng.randrange(256)
    return bytes(content)


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize("seed", SEED_DIRECTORIES, ids=lambda directory: directory.name)
def test_import_accepts_or_rejects_mutated_package(
    seed, make_client, admin, worker_languages, tmp_path
):
    paths = sorted(path for path in seed.rglob("*") if path.is_file())
    files = {str(path.relative_to(seed)): path.read_bytes() for path in paths}
    client, failing_inputs = make_client(admin), []
    for number in range(5 * FUZZ_FACTOR):
        content = build_mutated_zip(random.Random(f"{seed.name} {number}"), files)
        with transaction.atomic():
            response = client.post("/api/v1/problems/import", {"file": build_upload(content)})
            transaction.set_rollback(True)
        if response.status_code not in (201, 400):
            failing_inputs.append(tmp_path / f"{number}.zip")
            failing_inputs[-1].write_bytes(content)
    assert not failing_inputs


@pytest.mark.parametrize("uses_existing_id", [True, False][: min(FUZZ_FACTOR, 2)])
def test_api_returns_no_server_error_for_generated_requests(
    start_server, tmp_path, uses_existing_id
):
    server = start_server(NOJ_LANGUAGES="python3")
    token = server.api.call("POST", "auth/login", json={"login": "admin", "password": PASSWORD})
    # A random ID almost always gives 404, which would leave most of each view untested.
    config = """[[operations]]
        include-path-regex = "/problems/.id"
        parameters = {"path.id" = "P1"}"""
    (tmp_path / "schemathesis.toml").write_text(config * uses_existing_id)
    command = [Path(sys.executable).with_name("schemathesis"), "run", "--seed=1", "--no-color"]
    command += [f"{server.base_url}/api/v1/schema", "--checks=not_a_server_error"]
    command += [
        f"--phases={'coverage,' * (FUZZ_FACTOR > 1)}fuzzing",
        f"--max-examples={3 * FUZZ_FACTOR}",
    ]
    command += [
        "--exclude-path=/api/v1/auth/logout",
        *["--exclude-method=DELETE"] * uses_existing_id,
    ]
    command += ["--suppress-health-check=all", "--request-timeout=30", "--no-shrink"]
    command += [f"--header=Authorization: Bearer {token['token']}"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    print(result.stdout)
