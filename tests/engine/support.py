"""A small run with one passing and one failing cell, and ways to watch it."""

import os
import subprocess
from contextlib import suppress

import psutil

from tests.support import write_subject
from tools.kill_and_resume import attempts, until

ENTRY = 'if (location.pathname.endsWith("/todos")) console.error("no todos");\n'
SELECTION = ("--apps", "plain-html", "--layers", "fetch", "--scenarios", "b,d", "--seeds", "3")
FAILING, PASSING = "plain-html/fetch/d/default", "plain-html/fetch/b/default"
PATIENCE_S = 240


def make_subject(folder, entry=ENTRY):
    return write_subject(folder / "noisy", entry)


def await_trials(run, out, count):
    assert until(lambda: run.poll() is not None or attempts(out).total() >= count, PATIENCE_S)
    assert run.poll() is None, log_of(out)


def log_of(out):
    return out.with_suffix(".log").read_text()


def descendants(process, words):
    found = []
    for child in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.Error):
            if words in " ".join(child.cmdline()):
                found.append(child)
    return found


def kill_descendants(process, words):
    assert until(lambda: descendants(process, words), PATIENCE_S)
    for child in descendants(process, words):
        with suppress(psutil.NoSuchProcess):
            child.kill()


def shell(script, cwd, **variables):
    """As a workflow's `shell: bash` runs it."""
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, cwd=cwd, env=os.environ | variables, capture_output=True, text=True, timeout=900)
