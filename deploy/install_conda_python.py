"""`install_conda_python.py VERSION DIRECTORY` installs that Python from conda-forge.

The Makefile runs it on the machine's own Python, where uv can neither find nor download one.
"""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def install_python(version: str, directory: str) -> None:
    build = f"*_cp{version.replace('.', '')}"  # not the free-threaded build, which ends in "t"
    records = await solve(
        ["conda-forge"], [f"python {version}.* {build}"], virtual_packages=VirtualPackage.detect()
    )
    await install(records, directory, show_progress=False)


asyncio.run(install_python(*sys.argv[1:]))
