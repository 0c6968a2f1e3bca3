"""`noj images`: builds the sandbox's Docker images."""

from typing import Annotated

import typer

from judging.engine.languages import LANGUAGES
from judging.sandbox import SandboxError
from judging.sandbox.images import build_images
from neuro_oj.cli.base import create_typer_app, exit_with_error

app = create_typer_app()


@app.callback()
def images() -> None:
    """Manage the Docker images of the sandbox."""


@app.command()
def build(
    add: Annotated[
        list[str] | None, typer.Option(help="Also install rust, go or javascript.")
    ] = None,
    ai: Annotated[bool, typer.Option(help="Also build noj-solution-ai, which is large.")] = False,
    base: Annotated[str | None, typer.Option(help="The Debian base image.")] = None,
) -> None:
    """Build the images from our Dockerfiles. Restart the server to use them."""
    if unknown_keys := set(add or ()) - LANGUAGES.keys():
        exit_with_error(
            f"Unknown language {', '.join(unknown_keys)}. Choose from: {', '.join(LANGUAGES)}."
        )
    packages = sorted({LANGUAGES[key].debian_package for key in add or ()})
    try:
        for line in build_images(base=base, extra_packages=packages, with_ai=ai):
            if line.strip():
                print(line, flush=True)
    except SandboxError as error:
        exit_with_error(str(error))
