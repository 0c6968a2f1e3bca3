"""Builds Neuro OJ bundles."""

import copy
import io
import json

from common.environment import ASSETS_DIR
from problems.packages.bundles.builder import build_bundle
from tests.factories.packages import make_zip

BUNDLE_EXAMPLES_DIR = ASSETS_DIR / "examples" / "bundles"
ABSENT = object()
DEFAULT_MANIFEST = {
    "format_version": 1,
    "title": "Doubling",
    "runtime_config": {
        "evaluator": {
            "image": "noj-evaluator-python",
            "time_limit_ms": 20_000,
            "memory_limit_mb": 256,
        },
        "solution": {
            "image": "noj-solution-python",
            "call_timeout_ms": 5000,
            "memory_limit_mb": 128,
        },
    },
}
EVALUATOR_PRELUDE = "import json, sys\nfrom noj_evaluator_sdk import *\nrunner = SolutionRunner()\n"
EVALUATOR_SCRIPT = EVALUATOR_PRELUDE + "result.accept(100 * (runner.call('f', 21) == 42))\n"
DOUBLING_SOLUTION = "def f(x):\n    return 2 * x\n"
LLM_MANIFEST_CHANGES = {"type": "P", "llm": {}, "evaluator.network": {"enabled": True}}


def build_manifest(changes=None):
    """A dotted key in `changes`, such as `solution.image`, is relative to `runtime_config`."""
    fields = copy.deepcopy(DEFAULT_MANIFEST)
    for path, value in (changes or {}).items():
        *parents, name = path.split(".")
        mapping = fields["runtime_config"] if parents else fields
        for parent in parents:
            mapping = mapping[parent]
        mapping[name] = value
        if value is ABSENT:
            del mapping[name]
    return fields


def build_bundle_zip(changes=None, files=None):
    contents = {
        "problem.json": json.dumps(build_manifest(changes)),
        "statement.md": "Double **it**.",
        "evaluate.py": EVALUATOR_SCRIPT,
        **(files or {}),
    }
    return make_zip({name: content for name, content in contents.items() if content is not ABSENT})


def build_example_bundle(name):
    buffer = io.BytesIO()
    build_bundle(BUNDLE_EXAMPLES_DIR / name, buffer, keep_template=True)
    return buffer.getvalue()
