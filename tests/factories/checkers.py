"""Builds the files of packages that have a custom checker. Every answer is "answer"."""

ECHO_SOLUTION = "print(input())"


def build_checker_package(checker, source, name="check.py", inputs=("all", "half", "none")):
    cases = ", ".join(f"{{in: {index}.in, out: {index}.out}}" for index in range(len(inputs)))
    manifest = f"points: 10\nchecker: {checker}\ntestcases: [{cases}]"
    return {"init.yml": manifest, name: source} | _build_test_files(inputs)


def build_bridged_package(convention, source, extra_arguments="", **options):
    """Use DMOJ's `bridged` checker, which runs `source` with the calling convention."""
    name = options.get("name", "check.py")
    arguments = f"{{files: {name}, type: {convention}{extra_arguments}}}"
    return build_checker_package(f"{{name: bridged, args: {arguments}}}", source, **options)


def build_hydro_package(checker_type, source, inputs):
    config = f"checker_type: {checker_type}\nchecker: check.py"
    return {"config.yaml": config, "check.py": source} | _build_test_files(inputs)


def list_verdicts_and_shares(result):
    return [(case.verdict, case.share) for case in result.cases]


def _build_test_files(inputs):
    files = {}
    for index, text in enumerate(inputs):
        files |= {f"{index}.in": text, f"{index}.out": "answer"}
    return files
