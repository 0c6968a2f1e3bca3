from tests.factories.checkers import build_bridged_package


def test_solution_cannot_find_answer_or_checker_files(judge_package):
    files = build_bridged_package("default", "# the checker's own secret", inputs=["all", "all"])
    source = "import glob; print(*glob.glob('/program/**', recursive=True), *glob.glob('/tmp/*'))"
    for case in (*judge_package(files, source).cases, *judge_package(files, source).cases):
        assert case.transcript.output.split() == ["/program/", "/program/main.py"]
