"""The `noj` command. A subcommand's module is imported only when it runs, to start faster."""

import os
import sys
from importlib import import_module
from typing import NamedTuple


class Command(NamedTuple):
    summary: str
    needs_django: bool = False


COMMANDS = {
    "serve": Command("Run the web server and a worker.", needs_django=True),
    "web": Command("Run only the web server.", needs_django=True),
    "worker": Command("Run only a worker.", needs_django=True),
    "judge": Command("Judge a solution against a problem package, without a server."),
    "problems": Command("Create, check, test, pack, import and export problems."),
    "backup": Command("Back up the site to a zip file, even while it runs.", needs_django=True),
    "restore": Command("Restore a backup into an empty site.", needs_django=True),
    "tidy": Command("Delete unreferenced files from the storage.", needs_django=True),
    "doctor": Command("Check the sandboxes, languages and protections on this host."),
    "images": Command("Build the Docker images."),
}
USAGE = """Usage: noj COMMAND [OPTIONS]

{commands}

Run `noj COMMAND --help` for a command's options. Django's management commands work too, such as
`noj changepassword NAME`; `noj help` lists them."""


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "neuro_oj.settings")
    name, *arguments = sys.argv[1:] or ["--help"]
    if name == "problems:build":  # the spelling that Neuro OJ's own CLI uses
        name, arguments = "problems", ["build", *arguments]
    if name in ("--help", "-h"):
        lines = (f"  {name:10}{command.summary}" for name, command in COMMANDS.items())
        print(USAGE.format(commands="\n".join(lines)))
    elif name in COMMANDS:
        if COMMANDS[name].needs_django:
            import_module("django").setup()
        import_module(f"{__name__}.{name}").app(arguments, prog_name=f"noj {name}")
    else:
        import_module("django.core.management").execute_from_command_line(["noj", name, *arguments])
