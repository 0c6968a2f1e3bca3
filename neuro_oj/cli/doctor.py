"""`noj doctor`: checks each sandbox's protections and languages on this host."""

from typing import Annotated

import typer

from common.environment import DATA_DIR, SANDBOX, ensure_data_directory
from judging.engine.languages import LANGUAGES, Language
from judging.engine.toolchains import LanguageUnavailableError, prepare_language, run_self_test
from judging.sandbox import LAUNCHERS, Sandbox, SandboxError, open_sandbox
from judging.sandbox.probes import PROBES
from neuro_oj.cli.base import create_typer_app

app = create_typer_app()

SETUP_HINTS = {
    "docker": "Install and start Docker, join the docker group, and run `noj images build`.",
    "bubblewrap": (
        "Install bubblewrap (0.7 or newer), python3 and libseccomp, and allow unprivileged user"
        " namespaces. Ubuntu needs an AppArmor profile for bwrap: see docs/operators/sandbox.md."
    ),
}


@app.command()
def doctor(
    quick: Annotated[bool, typer.Option(help="Only check that a sandbox starts.")] = False,
) -> None:
    """Check this host. Exits 0 if the sandbox that `noj serve` would use passes."""
    print(f"Data directory: {DATA_DIR}")
    has_passed_by_name = {}
    for name in LAUNCHERS:
        print(f"\nSandbox: {name}")
        try:
            with open_sandbox(name, private_directories=[DATA_DIR]) as sandbox:
                _report_check(True, "starts and runs a program")
                has_passed_by_name[name] = quick or _check_sandbox(sandbox)
        except SandboxError as error:
            _report_check(False, str(error), SETUP_HINTS[name])
    selected_name = next((name for name in has_passed_by_name if SANDBOX in ("auto", name)), None)
    consequence = f"uses {selected_name}" if selected_name else "cannot start"
    print(f"\nNOJ_SANDBOX is {SANDBOX}, so judging {consequence}.")
    raise typer.Exit(0 if selected_name and has_passed_by_name[selected_name] else 1)


def _check_sandbox(sandbox: Sandbox) -> bool:
    probe_results = [
        _report_check(probe.check(sandbox), probe.description, probe.hint) for probe in PROBES
    ]
    language_results = [_check_language(sandbox, language) for language in LANGUAGES.values()]
    return all(probe_results) and any(language_results)


def _check_language(sandbox: Sandbox, language: Language) -> bool:
    try:
        version = prepare_language(sandbox, language, ensure_data_directory("cache"))
        run_self_test(sandbox, language)
    except LanguageUnavailableError as error:
        hint = f"Install the system package {language.debian_package}."
        if sandbox.name == "docker":
            hint = f"Run `noj images build --add {language.key}`."
        hint = language.install_hint or hint
        return _report_check(False, f"{language.key}: {error}", hint)
    return _report_check(True, f"{language.key}: {version}")


def _report_check(has_passed: bool, description: str, hint: str = "") -> bool:
    """Print one line of the report, and `hint` after a failure. Return `has_passed`."""
    status = typer.style("ok", fg="green") if has_passed else typer.style("no", fg="red")
    typer.echo(f"  {status}  {description}" + ("" if has_passed else f"\n      {hint}"))
    return has_passed
