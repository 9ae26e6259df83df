"""conda_install.py PREFIX SPEC...: installs conda-forge packages where there is no micromamba."""

import asyncio
import os
import sys

import rattler


async def install(prefix: str, specs: list[str]) -> None:
    records = await rattler.solve(
        ["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(install(os.path.abspath(sys.argv[1]), sys.argv[2:]))
    # rattler's threads cannot be stopped, and may crash the interpreter while it shuts down.
    os._exit(0)
