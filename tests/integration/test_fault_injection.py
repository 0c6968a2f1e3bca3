import re
import subprocess
import sys

import pytest

from common.environment import ASSETS_DIR


@pytest.mark.long
def test_drill_finds_no_invariant_violation():
    options = ["--submissions", "132", "--rounds", "1", "--lease", "3", "--outage", "2"]
    options += ["--rejudge-size", "2000"]
    command = [sys.executable, "-m", "bench.drill", *options]
    result = subprocess.run(command, cwd=ASSETS_DIR, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Invariant violations in 133 submissions" in result.stdout
    assert re.search(r"Wrong exam or rejudge results +\| +0 ", result.stdout)
    # The faults were injected.
    assert re.search(r"The storage fails +\| +12 \| +[1-9]", result.stdout)
    assert re.search(r"The poison submission +\| +1 \| +1 ", result.stdout)
