"""Runs the real command, as a user would."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

COMMAND = [sys.executable, "-m", "compatctl"]
WITH_BOOT = {"COMPATCTL_BOOT_CHECKS": "on"}


def compatctl(*words, cwd=None, env=None, timeout=900):
    # The apps inherit this, and NiceGUI starts differently when it sees that pytest is running.
    outside_pytest = {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}
    finished = subprocess.run(
        [*COMMAND, *map(str, words)],
        cwd=cwd,
        env=outside_pytest | {"COLUMNS": "200"} | (env or {}),
        capture_output=True,
        text=True,
        timeout=timeout,
    )
    assert "Traceback" not in finished.stderr, finished.stderr
    return finished


@dataclass
class Ran:
    folder: Path
    code: int
    output: str

    @cached_property
    def summary(self):
        assert (self.folder / "summary.json").exists(), self.output
        return json.loads((self.folder / "summary.json").read_text())

    @property
    def cells(self):
        return {cell["id"]: cell for cell in self.summary["cells"]}

    @property
    def boot(self):
        return {f"{check['app']}/{check['check']}": check for check in self.summary["boot"]}

    @cached_property
    def trials(self):
        records = map(json.loads, (self.folder / "trials.jsonl").read_bytes().splitlines())
        return [record for record in records if record["kind"] == "trial"]


def run(out, *words, **options):
    """On one worker unless told, since the other tests keep the remaining cores busy."""
    workers = () if {"--workers", "--cluster"} & set(words) else ("--workers", 1)
    finished = compatctl("run", "--out", out, *workers, *words, **options)
    return Ran(Path(out), finished.returncode, finished.stdout + finished.stderr)


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def write_subject(folder, entry, **keys):
    """A subject that is only an entry file. JSON is YAML."""
    definition = {"name": folder.name, "entry": "init.js"} | keys
    return write_files(folder, {"init.js": entry, "subject.yaml": json.dumps(definition)}) / "subject.yaml"


def write_programs(folder, scripts):
    write_files(folder, scripts)
    for name in scripts:
        (folder / name).chmod(0o755)
