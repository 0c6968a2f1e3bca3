import io

from hypothesis import given
from hypothesis import strategies as st

from grading.similarity.archives import MAX_FILE_COUNT, MAX_TOTAL_BYTES, extract_sources
from tests.factories.packages import make_zip
from tests.factories.similarity import INDEPENDENT_CODE, ORIGINAL_CODE

VALID_ZIP = make_zip({"submission.py": ORIGINAL_CODE, "lib/util.py": INDEPENDENT_CODE})


def extract_from_files(files):
    return extract_sources(io.BytesIO(make_zip(files)))


def test_extract_sources_skips_files_over_size_limit():
    sources = extract_from_files({"a.py": "0" * (MAX_TOTAL_BYTES + 1), "submission.py": "x = 1"})
    assert sources == ([("submission.py", "x = 1")], 1)


def test_extract_sources_keeps_top_level_files_over_count_limit():
    library = {f"lib/{index}.py": "" for index in range(MAX_FILE_COUNT)}
    sources = extract_from_files(library | {"submission.py": "x = 1"})
    assert (sources.files[-1], sources.skipped_count) == (("submission.py", "x = 1"), 1)


def test_extract_sources_returns_storable_text_for_any_bytes():
    sources = extract_from_files({"a.py": b"\xef\xbb\xbfx\0 = 1\r\n# \xff"})
    assert sources.files == [("a.py", "x = 1\n# \ufffd")]


@given(st.integers(0, len(VALID_ZIP) - 1), st.integers(1, 255))
def test_extract_sources_never_returns_corrupted_code(offset, mask):
    corrupted_zip = bytearray(VALID_ZIP)
    corrupted_zip[offset] ^= mask
    files = extract_sources(io.BytesIO(corrupted_zip)).files
    assert {code for _name, code in files} <= {ORIGINAL_CODE, INDEPENDENT_CODE}
