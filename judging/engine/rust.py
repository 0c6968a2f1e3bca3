"""Finds the host's Rust toolchain, which rustup keeps in a home directory hidden from jobs."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from judging.sandbox import SHARED_DIR

MINIMUM_VERSION = (1, 100)
INSTALL_HINT = "Install Rust 1.100 or newer with rustup: `rustup default stable`."
QUERY_TIMEOUT_S = 30
SYSTEM_SYSROOTS = (Path("/usr"), Path("/usr/local"))  # which bubblewrap already mounts
RUSTC = f"PATH={SHARED_DIR}/rust/bin:$PATH rustc"
# Rust 1.63 did not deny these. They stay warnings in edition 2021, so that a rejudge is not CE.
NEWLY_DENIED_LINTS = """
    ambiguous_glob_imports bindings_with_variant_name dangerous_implicit_autorefs deref_nullptr
    invalid_from_utf8_unchecked invalid_macro_export_arguments invalid_null_arguments
    invalid_reference_casting legacy_derive_helpers let_underscore_lock long_running_const_eval
    never_type_fallback_flowing_into_unsafe out_of_scope_macro_calls
    semicolon_in_expressions_from_macros undropped_manually_drops
"""


def build_compile_command(edition: int) -> str:
    options = "--crate-type=bin -O -C strip=symbols --cfg ONLINE_JUDGE"
    if edition == 2021:
        options += " -Aunknown_lints" + "".join(f" -W{lint}" for lint in NEWLY_DENIED_LINTS.split())
    return f'{RUSTC} --edition={edition} {options} "$SOURCE" -o main'


def find_toolchain_files() -> dict[str, Path] | None:
    """Return the compiler's and the standard library's files, by their path in SHARED_DIR.

    Return None if the host's default toolchain is missing or older than MINIMUM_VERSION.
    """
    version = re.match(r"rustc (\d+)\.(\d+)", _query_rustc("--version"))
    if not version or (int(version[1]), int(version[2])) < MINIMUM_VERSION:
        return None
    sysroot = Path(_query_rustc("--print=sysroot"))
    if sysroot in SYSTEM_SYSROOTS:
        return {}
    host_tuple = _query_rustc("--print=host-tuple")
    patterns = "bin/rustc", "lib/*.so*", f"lib/rustlib/{host_tuple}/**/*"
    paths = (path for pattern in patterns for path in sysroot.glob(pattern))
    return {f"rust/{path.relative_to(sysroot)}": path for path in paths if path.is_file()}


def _query_rustc(option: str) -> str:
    # A service's PATH lacks rustup's directory.
    cargo_home = os.environ.get("CARGO_HOME") or os.path.expanduser("~/.cargo")  # noqa: PTH111
    program = shutil.which("rustc", path=f"{cargo_home}/bin") or shutil.which("rustc")
    if program is None:
        return ""
    return subprocess.run(
        [program, option],
        cwd="/",  # where no rust-toolchain.toml selects another toolchain
        env=os.environ | {"RUSTUP_AUTO_INSTALL": "0"},
        capture_output=True,
        text=True,
        timeout=QUERY_TIMEOUT_S,
    ).stdout.strip()
