import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import typer

from bench.drill.cluster import Cluster, start_cluster
from bench.drill.exam import run_exam
from bench.drill.faults import FAULTS, FaultContext
from bench.drill.invariants import RESULT_TRIGGER_SQL, Report, check_invariants
from bench.drill.load import SubmissionLoad
from bench.drill.nodes import WAIT_TIMEOUT_S
from bench.errors import BenchError
from bench.machine import describe_machine
from bench.options import Sandbox
from bench.report import console, print_progress, print_table

SUBMIT_WINDOW_S = 3
EXAM_SCENARIO_NAME = "An exam ends during a rejudge"

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.command()
def drill(
    submissions: Annotated[int, typer.Option(min=1)] = 2000,
    rounds: Annotated[int, typer.Option(min=1, help="Injections of each fault.")] = 2,
    lease: Annotated[int, typer.Option(min=1, help="NOJ_LEASE_SECONDS.")] = 10,
    outage: Annotated[float, typer.Option(help="Seconds that a service stays down.")] = 20,
    sandbox: Annotated[Sandbox, typer.Option(help="The second worker's sandbox.")] = Sandbox.DOCKER,
    only: Annotated[str, typer.Option(help="Inject only faults whose name contains this.")] = "",
    rejudge_size: Annotated[
        int, typer.Option(min=10, help="Submissions rejudged in the exam.")
    ] = 5000,
    seed: int = 1,
    logs: Annotated[Path | None, typer.Option(help="A directory to copy the logs to.")] = None,
) -> None:
    """Inject faults into a cluster while it judges. Exit with 1 if an invariant is violated."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop the cluster on exit
    console.print(describe_machine())
    schedule = [name for name in FAULTS if only in name] * rounds
    try:
        with start_cluster(lease_s=lease, second_sandbox=sandbox) as cluster:
            try:
                cluster.execute_sql(RESULT_TRIGGER_SQL)
                exam_violations = {}
                if only in EXAM_SCENARIO_NAME:
                    exam_violations["Wrong exam or rejudge results"] = run_exam(
                        cluster, rejudge_size
                    )
                    print_progress(f"{EXAM_SCENARIO_NAME}: done.")
                load = _inject_faults(cluster, schedule, submissions, outage, seed)
                report = check_invariants(cluster, load)
                report.violations.update(exam_violations)
            finally:
                _copy_logs(cluster, logs)
    except BenchError as error:
        print_progress(f"The drill failed. {error}")
        raise typer.Exit(1) from None
    _print_report(report, load)
    raise typer.Exit(any(report.violations.values()))


def _inject_faults(
    cluster: Cluster, schedule: list[str], submission_count: int, outage_s: float, seed: int
) -> SubmissionLoad:
    load = SubmissionLoad(cluster, seed)
    for index, name in enumerate(schedule):
        started_at, problem = time.monotonic(), load.create_problem()
        batch = load.plan_submissions(
            problem, name, len(range(index, submission_count, len(schedule)))
        )
        target_index = schedule[:index].count(name) + list(FAULTS).index(name) + 1
        with ThreadPoolExecutor(1) as pool:
            submit_future = pool.submit(load.submit_all, batch, duration_s=SUBMIT_WINDOW_S)
            FAULTS[name](FaultContext(cluster, load, problem, target_index, outage_s))
            submit_future.result()
        for node in (*cluster.web_nodes, *cluster.workers):
            node.wait_until_ready()
        if not _wait_for_empty_queue(cluster):
            break
        print_progress(f"{name}: all judged after {time.monotonic() - started_at:.0f} s.")
    for worker in cluster.workers:
        worker.stop()
    time.sleep(1)  # Docker removes a container a moment after it ends
    return load


def _wait_for_empty_queue(cluster: Cluster) -> bool:
    deadline = time.monotonic() + WAIT_TIMEOUT_S
    while cluster.execute_sql("SELECT 1 FROM judging_judgement WHERE state != 'done' LIMIT 1"):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.3)
    return True


def _copy_logs(cluster: Cluster, directory: Path | None) -> None:
    if directory:
        directory.mkdir(parents=True, exist_ok=True)
        for node in (*cluster.web_nodes, *cluster.workers):
            shutil.copy(node.log, directory / f"{node.log.parent.name}.log")


def _print_report(report: Report, load: SubmissionLoad) -> None:
    table_rows = []
    for fault in dict.fromkeys(record.fault for record in load.submissions.values()):
        rows = [row for row in report.rows if load.submissions[row.name].fault == fault]
        retried_count = sum(row.attempts > 1 for row in rows)
        max_latency_s = max((row.seconds or 0 for row in rows), default=0)
        table_rows.append([fault, str(len(rows)), str(retried_count), f"{max_latency_s:.0f} s"])
    column_names = ["Fault", "Submissions", "Judged more than once", "Longest time to a verdict"]
    print_table("Effect of each fault", column_names, table_rows)
    counts = [[name, str(len(violations))] for name, violations in report.violations.items()]
    print_table(
        f"Invariant violations in {len(load.submissions):,} submissions",
        ["Violation", "Count"],
        counts,
    )
    console.print(
        f"{load.retry_count} requests failed and were retried. The site had stored"
        f" {len(report.rows) - len({row.name for row in report.rows})} of them before the failure."
    )
    for name, violations in report.violations.items():
        for violation in violations[:10]:
            print_progress(f"{name}: {violation}")


app(prog_name="python -m bench.drill")
