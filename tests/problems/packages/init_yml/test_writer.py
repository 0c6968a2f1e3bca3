"""Every test plan must survive serialization to `init.yml`."""

from hypothesis import given, settings
from hypothesis import strategies as st

from common.diagnostics import Diagnostics
from problems.packages.files import PackageFile
from problems.packages.init_yml import read_init_yml, serialize_init_yml
from problems.packages.plan import (
    BuiltinChecker,
    CallingConvention,
    CheckerMethod,
    JuryProgram,
    PointsScale,
    ReferenceSolution,
    SignatureGrader,
    Subtask,
    SubtaskScoring,
    TestCase,
    TestPlan,
)

words = st.text("aNo0 .:#,'\"\\{}é测😀\xa0\u2028-", min_size=1, max_size=4) | st.just("null")
names = words.filter(lambda name: "\\" not in name and name not in (".", ".."))
points = st.sampled_from([0, 1, 2.5, 1e-7, 100 / 3])
programs = st.builds(
    JuryProgram,
    files=st.tuples(names),
    language=st.sampled_from(["c", "cpp", "python3", "pypy3", "java"]),
    convention=st.sampled_from([CallingConvention.TESTLIB, CallingConvention.KATTIS]),
    scale=st.sampled_from(PointsScale),
    arguments=st.lists(words, max_size=2).map(tuple),
    time_limit_ms=st.sampled_from([20_000, 1234]),
    memory_limit_mb=st.sampled_from([512, 2048]),
)
builtin_checkers = st.builds(
    BuiltinChecker,
    st.sampled_from(CheckerMethod),
    precision=st.integers(0, 9),
    pe_allowed=st.booleans(),
    float_absolute_tolerance=st.sampled_from([None, 0, 1e-9]),
)
python_checkers = st.just(
    JuryProgram(("c.py",), "python3", CallingConvention.PYTHON, keywords={"a": "5", "b": [5, True]})
)
checkers = programs | builtin_checkers | python_checkers
solutions = st.builds(
    ReferenceSolution,
    names,
    st.just("rust"),
    expected=st.sampled_from([("AC",), ("TLE", "MLE")]),
    score=st.sampled_from([None, (0, 0), (10, 20.5)]),
)


@st.composite
def plans(draw):
    cases, subtasks = [], []
    for is_subtask in draw(st.lists(st.booleans(), min_size=1, max_size=3)):
        if is_subtask:
            dependencies = (1,) if subtasks and draw(st.booleans()) else ()
            subtasks.append(
                Subtask(
                    draw(points), draw(words), draw(st.sampled_from(SubtaskScoring)), dependencies
                )
            )
        case_strategy = st.builds(
            TestCase,
            names,
            names,
            points,
            subtask=st.just(len(subtasks) * is_subtask),
            is_gate=st.booleans(),
            is_binary=st.booleans(),
            checker=st.none() | checkers,
            output_limit_bytes=st.sampled_from([None, 100]),
        )
        cases += draw(st.lists(case_strategy, min_size=1, max_size=2))
    interactor = draw(st.none() | programs)
    return TestPlan(
        tuple(cases),
        tuple(subtasks),
        draw(programs | st.just(BuiltinChecker()) if interactor else checkers),
        interactor,
        input_file=draw(st.sampled_from(["", "010", "no"])),
        signature=draw(st.none() | st.builds(SignatureGrader, names, names, st.booleans())),
        validators=tuple(draw(st.lists(programs, max_size=1))),
        solutions=tuple(draw(st.lists(solutions, max_size=1))),
    )


@settings(max_examples=150)
@given(plans())
def test_serialize_init_yml_round_trips_any_plan(plan):
    diagnostics = Diagnostics()
    manifest = read_init_yml(
        PackageFile.from_bytes("init.yml", serialize_init_yml(plan).encode()), diagnostics
    )
    assert (diagnostics.errors, diagnostics.warnings) == ((), ())
    assert manifest.plan == plan
