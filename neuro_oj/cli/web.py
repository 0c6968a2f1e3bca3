from contextlib import suppress

from django.db import connection

from common.environment import get_env_string
from neuro_oj.bootstrap import initialize_site
from neuro_oj.settings.keys import ENCRYPTION_KEY_PATH
from operations.selectors.health import get_database_error
from operations.selectors.storage import get_storage_error

from .base import create_typer_app, exit_with_error
from .server_options import HostOption, PortOption, create_web_server
from .site import exit_on_site_error, lock_data_directory, wait_until_ready

app = create_typer_app()


@app.command()
def web(port: PortOption = 8000, host: HostOption = "127.0.0.1") -> None:
    """Run the web server without a worker. With PostgreSQL, any number of these can run."""
    if connection.vendor == "sqlite":
        lock_data_directory()
    else:
        _require_shared_keys()
    server = create_web_server(host, port)
    with suppress(KeyboardInterrupt):
        with exit_on_site_error():
            wait_until_ready(get_database_error)
            initialize_site()
            wait_until_ready(get_storage_error)
        server.run_until_stopped()


def _require_shared_keys() -> None:
    """Exit unless the keys are set in the environment, or each machine would generate its own."""
    if not get_env_string("NOJ_SECRET_KEY"):
        exit_with_error(
            "Set NOJ_SECRET_KEY to the same long random string on every machine that runs"
            " `noj web`."
        )
    if not get_env_string("NOJ_ENCRYPTION_KEY"):
        exit_with_error(
            "Set NOJ_ENCRYPTION_KEY to the same random string of 32 or more characters on every web"
            " and worker machine. If this site was restored, migrated or served without it, use"
            f" the content of {ENCRYPTION_KEY_PATH} on the machine that did so."
        )
