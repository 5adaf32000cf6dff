"""Starting, finding and stopping a job's process."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread

import psutil

from nestnp.core.home import cache, home

WORKER = "nestnp.training.jobs.worker"


def spawn(folder: Path, token: str, log: Path) -> int:
    """Start a worker that outlives this process, its terminal and its Ctrl-C. Returns its process id."""
    places = {"NESTNP_HOME": str(home().absolute()), "NESTNP_CACHE": str(cache().absolute())}
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    with log.open("ab") as output:
        child = subprocess.Popen(
            [sys.executable, "-u", "-X", "utf8", "-X", "faulthandler", "-m", WORKER, folder.name, token],
            cwd=folder.parent,
            env=os.environ | places,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            creationflags=flags,
        )
    while child.poll() is None and not find(child.pid, token):  # its arguments take a moment to show
        time.sleep(0.005)
    Thread(target=child.wait, daemon=True).start()  # or a long-lived server would collect zombies
    return child.pid


def find(pid: int, token: str) -> psutil.Process | None:
    """The worker, if it is alive. The token tells it from a later process that got the same id."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if process.cmdline()[-1:] == [token]:
            return process
    return None


def kill(pid: int, token: str) -> None:
    """Checkpoints are written atomically, so there is nothing to wind down."""
    if process := find(pid, token):
        with suppress(psutil.NoSuchProcess):
            for each in [*process.children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
    while find(pid, token):
        time.sleep(0.02)
