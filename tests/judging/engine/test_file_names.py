from itertools import product

from judging.engine.file_names import MAX_VARIANTS, find_case_variants


def test_find_case_variants_is_bounded():
    spellings = map("".join, product(*zip("abcdefgh", "ABCDEFGH", strict=True)))
    variants = find_case_variants("abcdefgh.in", [" ".join(spellings).encode()])
    assert len(variants) == MAX_VARIANTS
    assert {variant.lower() for variant in variants} == {"abcdefgh.in"}
