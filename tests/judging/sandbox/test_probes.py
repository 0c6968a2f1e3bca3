import pytest

from judging.sandbox.probes import PROBES


@pytest.mark.parametrize("probe", PROBES, ids=lambda probe: probe.description)
def test_probe_passes(sandbox, probe):
    assert probe.check(sandbox)
