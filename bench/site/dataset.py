"""Generate a site with a year of data. Any change here invalidates the cached sites."""

from typing import Any

from django.apps import apps
from django.contrib.auth.models import Group
from django.core.management.color import no_style
from django.db import connection

from accounts.models import User
from accounts.services.roles import SETTERS_GROUP
from bench.site.sql import (
    IS_SQLITE,
    build_random_choice_sql,
    build_random_int_sql,
    build_timestamp_sql,
    execute_sql,
    insert_copies,
)
from bench.site.submissions import insert_statistics, insert_submissions, store_detailed_result
from common.db.search import SearchKeyField
from judging.models import LlmCall, Rejudge, Submission
from operations.models import AuditEntry
from problems.models import Problem, Tag
from problems.services.tags import recompute_problem_counts

PROBLEM_COUNT = USER_COUNT = 20_000
SUBMISSION_COUNT = 2_000_000
AUDIT_ENTRY_COUNT = LLM_CALL_COUNT = 200_000
REJUDGE_COUNT = 2000
STUDENT_USERNAME, SETTER_USERNAME = "student2", "setter"  # this student has the most submissions
PROBLEMS_PER_SETTER = 40
ADJECTIVES = ("Shortest", "Balanced", "Hidden", "Largest", "Broken", "Sorted", "最短", "Đường")
NOUNS = ("Path", "Tree", "Ledger", "Garden", "Bridge", "Sequence", "Matrix", "路径", "ngắn nhất")


def generate_dataset(scale: float) -> None:
    # Foreign keys are valid by construction, and after a crash the site is generated again.
    if IS_SQLITE:
        for setting in ("foreign_keys = OFF", "journal_mode = OFF", "cache_size = -1000000"):
            execute_sql(f"PRAGMA {setting}")
    else:
        execute_sql("SET session_replication_role = replica")
        execute_sql("SET maintenance_work_mem = '500MB'")
    users = range(2, round(USER_COUNT * scale) + 1)
    insert_copies(
        User(password="!"),
        users,
        username="'student' || n",
        public_name="'student' || n",
        last_name=build_random_choice_sql(NOUNS, 7),
    )
    problems = _add_problems(round(PROBLEM_COUNT * scale))
    insert_submissions(round(SUBMISSION_COUNT * scale), users, problems)
    insert_statistics()
    _add_log_rows(scale, users)
    for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
        execute_sql(statement)
    _add_setter()
    store_detailed_result(
        Submission.objects.filter(user__username=STUDENT_USERNAME, verdict="WA")[0]
    )
    for model in apps.get_models():
        if not model._meta.proxy and any(isinstance(f, SearchKeyField) for f in model._meta.fields):
            _fill_search_keys(model)
    connection.close()
    if not IS_SQLITE:
        execute_sql("VACUUM ANALYZE")  # as autovacuum would have done in that year


def _add_problems(problem_count: int) -> range:
    """Copy an example, so that the statement and tests are real. One in twenty is private."""
    example = Problem.objects.latest("pk")
    primary_keys = range(example.pk + 1, problem_count + 1)
    adjective_sql = build_random_choice_sql(ADJECTIVES, 11)
    noun_sql = build_random_choice_sql(NOUNS, 13)
    insert_copies(
        example,
        primary_keys,
        number="n",
        version_id="n",
        title=f"{adjective_sql} || ' ' || {noun_sql} || ' ' || n",
        difficulty=build_random_choice_sql(tuple(Problem.Difficulty.values), 17),
        visibility=build_random_choice_sql(("public",) * 19 + ("private",), 19),
    )
    insert_copies(example.version, primary_keys, problem_id="n")
    tags = list(Tag.objects.values_list("pk", flat=True))
    for index, tag in enumerate(tags):  # three to a problem, on average
        execute_sql(
            f"INSERT INTO problems_problem_tags (problem_id, tag_id) SELECT n, {tag}"
            f" FROM (SELECT id AS n FROM problems_problem WHERE id > {example.pk}) AS copies"
            f" WHERE {build_random_int_sql(len(tags), 23 + index)} < 3"
        )
    recompute_problem_counts(tags)
    return range(1, problem_count + 1)


def _add_log_rows(scale: float, users: range) -> None:
    def add_rows(sample: object, full_scale_count: int, **columns: str) -> None:
        count = round(full_scale_count * scale)
        insert_copies(sample, range(1, count + 1), created_at=build_timestamp_sql(count), **columns)

    user_id_sql = f"{users.start} + {build_random_int_sql(len(users), 601)}"
    entry = AuditEntry(
        username="admin", ip_address="192.0.2.1", status_code=302, details="title: Sums"
    )
    add_rows(entry, AUDIT_ENTRY_COUNT, action="'POST /admin/problems/problem/' || n || '/change/'")
    add_rows(Rejudge(author_id=1, subject="P1 Sums", state=Rejudge.State.APPLIED), REJUDGE_COUNT)
    call = LlmCall(model="small", prompt_tokens=300, completion_tokens=80, status=200)
    add_rows(call, LLM_CALL_COUNT, user_id=user_id_sql, submission_id="n")


def _add_setter() -> None:
    """Create a setter whose problems range from the most to the least submitted."""
    setter = User.objects.create_user(SETTER_USERNAME)
    setter.groups.add(Group.objects.get(name=SETTERS_GROUP))
    primary_keys = list(Problem.objects.values_list("pk", flat=True))
    setter.co_edited_problems.set(primary_keys[:: len(primary_keys) // PROBLEMS_PER_SETTER])


def _fill_search_keys(model: Any) -> None:
    field = model._meta.get_field("search_key")
    rows = list(model._base_manager.only(*field.source_fields))
    for row in rows:
        field.pre_save(row, add=False)
    model._base_manager.bulk_update(rows, [field.name], batch_size=200)
