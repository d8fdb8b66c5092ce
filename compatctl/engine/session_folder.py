"""A temporary folder that goes when its owner does, even by SIGKILL, along with the processes that were given it."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

_OWNER_VARIABLE = "COMPATCTL_SCRATCH"
# Only the owner holds the other end of this shell's input, so `read` returns when the owner dies.
_CLEANER = 'read -r _; exec "$@"'
_SWEEPS = 3


@contextmanager
def session_folder() -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="compatctl-"))
    with subprocess.Popen(
        ["/bin/sh", "-c", _CLEANER, "sh", sys.executable, "-P", "-m", __name__, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as cleaner:
        try:
            yield folder
        finally:
            _sweep(folder)
            cleaner.kill()


def environment_in(folder: Path) -> dict[str, str]:
    """For a child that is to keep its temporary files in the folder and end with it."""
    return os.environ | {"TMPDIR": str(folder), _OWNER_VARIABLE: str(folder)}


def _sweep(folder: Path) -> None:
    """Browsers lead their own process groups and outlive their parents; the variable that they inherit finds them."""
    for _ in range(_SWEEPS):
        found = [process for process in psutil.process_iter() if _belongs(process, folder)]
        if not found:
            break
        for process in found:
            with suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(found, timeout=0.2)
    shutil.rmtree(folder, ignore_errors=True)


def _belongs(process: psutil.Process, folder: Path) -> bool:
    try:
        # Chromium overwrites its environment, but names its profile on its command line.
        return process.environ().get(_OWNER_VARIABLE) == str(folder) or any(
            f"--user-data-dir={folder}{os.sep}" in word for word in process.cmdline()
        )
    except (psutil.Error, OSError):
        return False


if __name__ == "__main__":
    _sweep(Path(sys.argv[1]))
