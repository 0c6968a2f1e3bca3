import random

import pytest

from bench.programs import generate_program, obfuscate_program
from grading.similarity.matching import Program, SourceFile, find_matches
from tests.factories.similarity import DISGUISED_CODE, INDEPENDENT_CODE, ORIGINAL_CODE


def build_programs(codes, *, is_python):
    return [Program(index, [SourceFile(code, is_python)]) for index, code in enumerate(codes)]


def compute_similarity(*codes, starter_codes=()):
    matches = find_matches(build_programs(codes, is_python=True), starter_codes)
    return max((match.similarity for match in matches), default=0)


def test_find_matches_detects_renamed_reformatted_and_reordered_copy():
    assert compute_similarity(ORIGINAL_CODE, DISGUISED_CODE) > 0.75
    assert compute_similarity(ORIGINAL_CODE, INDEPENDENT_CODE) < 0.15


def test_find_matches_ignores_starter_code():
    codes = (
        ORIGINAL_CODE + INDEPENDENT_CODE,
        ORIGINAL_CODE + "print(sum(x * x for x in range(9) if x % 2) - 1)",
    )
    assert compute_similarity(*codes) > 0.75
    assert compute_similarity(*codes, starter_codes=[ORIGINAL_CODE]) < 0.15


@pytest.mark.parametrize("seed", range(3))
def test_find_matches_ranks_disguised_copies_above_independent_pairs(seed):
    rng = random.Random(seed)
    originals = [generate_program(rng) for _ in range(100)]
    codes = ["\n".join(lines) for lines in originals]
    codes += [obfuscate_program(lines, rng) for lines in originals[:8]]
    matches = find_matches(build_programs(codes, is_python=False), [])
    top_pairs = {(match.first_index, match.second_index) for match in matches[:8]}
    assert top_pairs == {(index, 100 + index) for index in range(8)}
