"""Random mutations of the example packages must give a valid plan or a `PackageError`."""

import re
from contextlib import suppress
from random import Random

import pytest

from problems.packages import PackageError
from problems.packages.formats.markup.html import convert_html
from problems.packages.formats.markup.latex import convert_latex
from tests.factories.external_packages import (
    create_statement_builder,
    load_format_example,
    parse_all_problems,
)

SEED_COUNT = 50
TOKEN_PATTERN = re.compile(rb"[\w.-]+|\s+|.", re.DOTALL)
INVALID_TOKENS = [
    *b"0 -1 1e400 nan 99999999999999999999 null [] {} [[a]] {a:b} *a ../x / % %s $ { < &".split(),
    *(b"", b"\\", b"\0", b"\xff", b"\n", b'"', b'"\\ud800"', "²".encode(), b"9" * 5000),
]
MARKUP_FRAGMENTS = r"""
    \begin{itemize} \end{itemize} \item \begin{tabular}{c} \end{tabular} & \\ { } $ $$ % \bf \t
    \verb \multicolumn \href \url \illustration \includegraphics \begin{verbatim} \' \def\a{\a}
    \a a [ ] ` <table> <tr> <td colspan="x"> </td> <ol start="²"> <li> <pre> </pre> <img <a> <![
    <!-- &#xD800; &#99999999999; <h99> <video> <img src="data:image/png;base64,A"> <br> </b> <?
"""


def mutate_files(files, random):
    files = dict(files)
    parsed_names = [name for name in files if re.search(r"\.(xml|yaml|tex|md|timelimit)$", name)]
    name = random.choice(parsed_names if random.random() < 0.8 else list(files))
    if random.random() < 0.2:
        content = files.pop(name)
        return files | random.choice([{}, {f"{name}/{name}": content}, {name.upper(): content}])
    tokens = TOKEN_PATTERN.findall(files[name])
    for _ in range(random.randint(1, 2)):
        tokens[random.randrange(len(tokens))] = random.choice(
            random.choice([INVALID_TOKENS, tokens])
        )
    return files | {name: b"".join(tokens)}


@pytest.mark.parametrize("name", ["polygon", "kattis-legacy", "kattis-2025", "hydro/1", "fps"])
def test_parse_gives_valid_plan_or_package_error_for_mutated_package(name):
    files, packages = load_format_example(name), []
    for seed in range(SEED_COUNT):
        with suppress(PackageError):
            packages += parse_all_problems(mutate_files(files, Random(seed)))[0] or []
    assert len(packages) > SEED_COUNT / 10
    for package in packages:
        plan = package.plan
        assert plan.cases
        assert package.files.keys() == plan.get_file_names()
        numbers = [case.subtask for case in plan.cases]
        assert numbers == sorted(numbers)
        assert set(numbers) - {0} == set(range(1, len(plan.subtasks) + 1))
        for number, subtask in enumerate(plan.subtasks, 1):
            assert all(dependency < number for dependency in subtask.dependencies)
        assert all(f"]({url})" in package.metadata.statement for url in package.metadata.images)


@pytest.mark.parametrize("convert", [convert_latex, convert_html])
def test_convert_keeps_text_before_random_markup(convert):
    fragments = re.findall(r"<\w+ \w+=\S+|\S+", MARKUP_FRAGMENTS)
    with create_statement_builder() as (statement, _):
        for seed in range(4 * SEED_COUNT):
            source = " ".join(Random(seed).choices(fragments, k=1 + seed % 8))
            assert "Kept" in convert(f"Kept {source}", statement), source
