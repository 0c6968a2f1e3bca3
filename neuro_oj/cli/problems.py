"""`noj problems`. Only `import` and `export` use the database, so only they load Django.

The commands that need Django or the engine load their modules on demand, to keep `lint` fast.
"""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO, Annotated, Any

import typer

from common.diagnostics import Diagnostic, PackageError
from common.environment import ASSETS_DIR
from neuro_oj.cli.base import create_typer_app, exit_with_error
from neuro_oj.cli.problem_options import ConvertEncodingOption, MemoryLimitOption, TimeLimitOption
from problems.packages.bundles.builder import build_bundle
from problems.packages.bundles.image_names import get_stock_image_name
from problems.packages.bundles.manifest import BUNDLE_MANIFEST_NAME
from problems.packages.bundles.reader import Bundle, read_bundle

app = create_typer_app()

SOURCES_DIR = Path("data/problems-src")
PACKAGES_DIR = Path("data/packages")
SKELETONS_DIR = ASSETS_DIR / "examples" / "bundles"
SourceArgument = Annotated[Path, typer.Argument(exists=True, help="A problem's directory or zip.")]


@app.callback()
def describe_commands() -> None:
    """Work with problem packages. Exits with 1 for an invalid package, and 2 for a usage error."""


@contextmanager
def exit_on_package_error(source: Path) -> Iterator[None]:
    try:
        yield
    except PackageError as error:
        typer.echo(f"{source} is not a valid package:\n{error}", err=True)
        raise typer.Exit(1) from None


def read_bundle_source(source: Path, package: IO[bytes]) -> Bundle:
    """Call `read_bundle` on the zip `source`, or on the bundle that the directory builds to."""
    if not source.is_dir():
        return read_bundle(source, package)
    with tempfile.TemporaryFile() as bundle_zip:
        build_bundle(source, bundle_zip, keep_template=True)
        return read_bundle(bundle_zip, package)


@app.command("init")
def init_bundle(
    directory: Annotated[Path, typer.Argument(help="The directory to create.")],
    kind: Annotated[str, typer.Option(help="code, artifact or llm.")] = "code",
) -> None:
    """Create a bundle directory from a small working example."""
    if kind not in (kinds := sorted(path.name for path in SKELETONS_DIR.iterdir())):
        exit_with_error(f"Unknown kind {kind!r}. Choose from: {', '.join(kinds)}.")
    if directory.exists():
        exit_with_error(f"{directory} already exists.")
    shutil.copytree(SKELETONS_DIR / kind, directory, ignore=shutil.ignore_patterns("__pycache__"))
    manifest_path = directory / BUNDLE_MANIFEST_NAME
    manifest = json.loads(manifest_path.read_bytes()) | {"title": directory.resolve().name}
    manifest_path.write_text(json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", "utf-8")
    print(f"Created {directory}. Test it with `noj problems test {directory}`.")


@app.command("lint")
def lint_bundle(
    source: SourceArgument = Path(),
    strict: Annotated[bool, typer.Option(help="Treat warnings as errors.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Validate a bundle as an import does, except for checks that depend on site settings."""
    errors: tuple[Diagnostic, ...] = ()
    warnings = []
    try:
        with tempfile.TemporaryFile() as package:
            bundle = read_bundle_source(source, package)
        warnings = [*bundle.warnings, *_iter_image_warnings(bundle)]
    except PackageError as error:
        errors = error.diagnostics
    is_ok = not errors and not (strict and warnings)
    if as_json:
        items = [{"field": error.location, "message": error.message} for error in errors]
        print(json.dumps({"ok": is_ok, "errors": items, "warnings": warnings}, indent=2))
    else:
        lines = [*map(str, errors), *(f"Warning: {warning}" for warning in warnings)]
        print("\n".join(lines) or "No errors or warnings.")
    raise typer.Exit(0 if is_ok else 1)


def _iter_image_warnings(bundle: Bundle) -> Iterator[str]:
    if programming := bundle.manifest.programming:
        runtime = programming.runtime_config
        for image in (runtime.evaluator.image, runtime.solution.image):
            if not get_stock_image_name(image):
                yield f"{image} is not a stock image, so an administrator must allow it."


@app.command("pack", help="An alias for `build`.")
@app.command("build")
def build_bundles(
    directories: Annotated[
        list[Path] | None,
        typer.Argument(
            exists=True,
            file_okay=False,
            help=f"Default: every directory in {SOURCES_DIR}, or else the current directory.",
        ),
    ] = None,
    problem_id: Annotated[
        str | None, typer.Option("--id", help=f"Build only this directory in {SOURCES_DIR}.")
    ] = None,
    output_directory: Annotated[
        Path, typer.Option("--out", file_okay=False, help="The directory to write the zips to.")
    ] = PACKAGES_DIR,
    with_template: Annotated[bool, typer.Option(help="Include the editor's starter code.")] = False,
) -> None:
    """Build bundle zips from directories, without their reference solutions."""
    for directory in directories or _find_source_directories(problem_id):
        output_path = output_directory / f"{directory.resolve().name}.zip"
        with (
            exit_on_package_error(directory),
            tempfile.TemporaryFile() as bundle_zip,
            tempfile.TemporaryFile() as package,
        ):
            build_bundle(
                directory, bundle_zip, keep_template=with_template, excluded_path=output_path
            )
            read_bundle(bundle_zip, package)
            bundle_zip.seek(0)
            output_directory.mkdir(parents=True, exist_ok=True)
            with output_path.open("wb") as file:
                shutil.copyfileobj(bundle_zip, file)
        print(f"Wrote {output_path}")


def _find_source_directories(problem_id: str | None) -> list[Path]:
    pattern = f"{problem_id or '*'}/{BUNDLE_MANIFEST_NAME}"
    if manifest_paths := sorted(SOURCES_DIR.glob(pattern)):
        return [path.parent for path in manifest_paths]
    if not problem_id and Path(BUNDLE_MANIFEST_NAME).is_file():
        return [Path()]
    exit_with_error(f"No file matches {SOURCES_DIR / pattern}. Specify a directory to build.")


@app.command("test")
def verify_bundle(
    directory: Annotated[Path, typer.Argument(exists=True, file_okay=False)] = Path(),
) -> None:
    """Judge each solution in submissions/ in the sandbox, and compare it with expect.json."""
    with tempfile.TemporaryFile() as package:
        with exit_on_package_error(directory):
            bundle = read_bundle_source(directory, package)
        is_ok = _load_module("bundle_verification").verify_solutions(directory, bundle, package)
    raise typer.Exit(0 if is_ok else 1)


@app.command("verify")
def verify_package(
    source: SourceArgument = Path(),
    time_limit_ms: TimeLimitOption = None,
    memory_limit_mb: MemoryLimitOption = None,
) -> None:
    """Run a classic package's validators and reference solutions in the sandbox."""
    with exit_on_package_error(source):
        is_ok = _load_module("package_verification").verify_packages(
            source, time_limit_ms=time_limit_ms, memory_limit_mb=memory_limit_mb
        )
    raise typer.Exit(0 if is_ok else 1)


@app.command("import")
def import_packages(
    sources: Annotated[
        list[Path] | None, typer.Argument(exists=True, help="Zips or problem directories.")
    ] = None,
    directory: Annotated[
        Path, typer.Option("--dir", help="Import every zip here, if no sources are given.")
    ] = PACKAGES_DIR,
    public: Annotated[
        bool, typer.Option(help="Publish the problems. By default, new ones are private.")
    ] = False,
    convert_encoding: ConvertEncodingOption = None,
) -> None:
    """Import packages of any format as an administrator. Stops at the first error."""
    sources = sources or sorted(
        path for path in directory.glob("*") if path.suffix.lower() == ".zip"
    )
    if not sources:
        exit_with_error(f"There is no zip in {directory}.")
    transfer = _load_module("problem_transfer", needs_site=True)
    for source in sources:
        with exit_on_package_error(source):
            transfer.import_source(source, is_public=public, convert_encoding=convert_encoding)


@app.command("export")
def export_problem(
    problem: Annotated[str, typer.Argument(help="A problem ID, such as P7, or a UUID.")],
    output_path: Annotated[
        Path | None,
        typer.Option("--out", help="A zip file or a directory. Default: the current directory."),
    ] = None,
) -> None:
    """Export a problem as a bundle that can be imported again."""
    _load_module("problem_transfer", needs_site=True).export_problem(problem, output_path or Path())


def _load_module(name: str, *, needs_site: bool = False) -> Any:
    if needs_site:
        import_module("django").setup()
        import_module("neuro_oj.bootstrap").initialize_site()
    return import_module(f"{__package__}.{name}")
