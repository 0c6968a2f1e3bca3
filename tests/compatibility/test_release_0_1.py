"""A data directory written by release 0.1 upgrades without loss."""

import pytest

from tests.support.cli import run_noj_checked
from tests.support.released_sites import assert_serves_release_0_1, extract_data_directory

pytestmark = pytest.mark.long


def test_upgrade_keeps_data_and_stored_files(start_server):
    server = start_server(
        prepare=lambda environment: extract_data_directory("0.1", environment["NOJ_DATA_DIR"]),
        force_sqlite=True,
    )
    assert_serves_release_0_1(server)
    assert "deleted: 0" in run_noj_checked("tidy", **server.environment).stdout
