import signal
from enum import StrEnum
from importlib import import_module
from typing import Annotated

import typer

from bench.errors import BenchError
from bench.machine import describe_machine
from bench.options import Options, Sandbox
from bench.report import console, print_progress


class Suite(StrEnum):
    """The documented suite names."""

    JUDGING = "judging"
    BUNDLES = "bundles"
    PAGES = "pages"
    PAPERS = "papers"
    CONTESTS = "contests"
    EDITOR = "workbench"
    PARSERS = "parsers"
    THROUGHPUT = "throughput"
    FAIRNESS = "fairness"
    LOCKS = "locks"


app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.command()
def bench(
    suites: Annotated[list[Suite] | None, typer.Argument(help="Default: all suites.")] = None,
    rounds: Annotated[
        int | None, typer.Option(min=1, help="Measured rounds. Each suite has its own default.")
    ] = None,
    sandbox: Annotated[Sandbox | None, typer.Option(help="Default: both.")] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WORKLOAD", help="Run only workloads whose name contains this. Repeatable."
        ),
    ] = None,
    scale: Annotated[
        float, typer.Option(min=0.01, help="Multiplies the size of the site that `pages` seeds.")
    ] = 1,
) -> None:
    """Benchmark neuro_oj on temporary servers."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop the servers on exit
    options = Options(rounds, [sandbox] if sandbox else list(Sandbox), only or [], scale)
    console.print(describe_machine())
    try:
        for suite in suites or Suite:
            import_module(f"bench.suites.{suite.name.lower()}").run(options)
    except BenchError as error:
        print_progress(f"The benchmark failed. {error}")
        raise typer.Exit(1) from None


app(prog_name="python -m bench")
