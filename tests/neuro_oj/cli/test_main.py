import subprocess
import sys

from common.environment import ASSETS_DIR
from tests.support.cli import run_noj


def test_manage_py_prints_same_usage_as_noj():
    result = subprocess.run([sys.executable, ASSETS_DIR / "manage.py"], capture_output=True)
    assert result.stdout.decode() == run_noj("--help").stdout


def test_main_runs_management_command():
    assert "no issues" in run_noj("check").stdout
