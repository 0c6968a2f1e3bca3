from pathlib import Path

import pytest

from judging.engine import rust
from judging.engine.languages import LANGUAGES
from judging.engine.toolchains import LanguageUnavailableError, prepare_language
from judging.sandbox import Job
from judging.sandbox.pool import PROBE_LIMITS
from tests.support.sandbox_markers import only_bubblewrap

LET_CHAIN = 'fn main() { if let Some(n) = Some(3) && n > 0 { println!("{n}"); } }'
# `gen` is a keyword from 2024, and the cast is denied by a lint that Rust 1.63 lacked.
EDITION_2021_PROGRAM = """fn main() {
    let gen = 3;
    if gen == 4 { unsafe { *(&gen as *const i32 as *mut i32) = 5; } }
    println!("{}", gen);
}"""


def test_judge_task_accepts_edition_2024(run_code):
    result = run_code("rust2024", LET_CHAIN)
    assert result.verdict == "AC", result


@only_bubblewrap
def test_judge_task_uses_edition_2021_for_key_rust(run_code):
    assert run_code("rust", EDITION_2021_PROGRAM).verdict == "AC"
    assert run_code("rust2024", EDITION_2021_PROGRAM).verdict == "CE"


def test_prepare_language_shares_only_the_toolchain(sandbox, tmp_path):
    version = prepare_language(sandbox, LANGUAGES["rust2024"], tmp_path)
    assert tuple(map(int, version.split()[1].split(".")[:2])) >= (1, 100)
    listing = sandbox.run(Job(("ls", "-A", str(Path.home())), PROBE_LIMITS)).stdout
    assert b".rustup" not in listing
    assert b".cargo" not in listing


@only_bubblewrap
def test_prepare_language_raises_when_host_toolchain_is_too_old(sandbox, tmp_path, monkeypatch):
    (compiler := tmp_path / "bin/rustc").parent.mkdir()
    compiler.write_text("#!/bin/sh\necho rustc 1.99.0")
    compiler.chmod(0o755)
    monkeypatch.setenv("CARGO_HOME", str(tmp_path))
    with pytest.raises(LanguageUnavailableError, match="too old"):
        prepare_language(sandbox, LANGUAGES["rust"], tmp_path)


def test_find_toolchain_files_returns_none_without_rustc(tmp_path, monkeypatch):
    monkeypatch.setenv("CARGO_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert rust.find_toolchain_files() is None
