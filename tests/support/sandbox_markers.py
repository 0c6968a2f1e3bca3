"""Markers that restrict a test to one launcher. The `sandbox` fixture otherwise runs both."""

import pytest

only_bubblewrap = pytest.mark.parametrize("sandbox", ["bubblewrap"], indirect=True)
only_docker = pytest.mark.parametrize("sandbox", ["docker"], indirect=True)
