import json
from dataclasses import dataclass
from pathlib import Path

from compatctl.records.trial import TrialRecord
from compatctl.store.folder import RunFolder
from tests.support import compatctl


@dataclass
class Measured:
    folder: Path
    code: int
    output: str

    @property
    def plan(self):
        return RunFolder(self.folder).read_plan()

    def section(self, name):
        path = self.folder / "sections" / f"{name}.json"
        assert path.exists(), self.output
        return json.loads(path.read_text())

    def records(self):
        found = {}
        for line in map(json.loads, (self.folder / "trials.jsonl").read_bytes().splitlines()):
            if line["kind"] == "trial":
                found.setdefault(line["id"], []).append(TrialRecord.model_validate(line))
        return found


def measure(name, out, *words):
    finished = compatctl("measure", name, "--apps", "plain-html", "--out", out, *words)
    return Measured(out, finished.returncode, finished.stdout + finished.stderr)


def rows(section):
    """Of its first table, by their first cell."""
    table = section["tables"][0]
    return {row[0]: dict(zip(table["columns"], row, strict=True)) for row in table["rows"]}


def edited(records, chosen, **fields):
    """With fields replaced in the records whose id holds `chosen`. A function is given the old value."""

    def edit(record):
        return record.model_copy(
            update={name: new(getattr(record, name)) if callable(new) else new for name, new in fields.items()}
        )

    assert any(chosen in name for name in records)
    return {name: list(map(edit, made)) if chosen in name else made for name, made in records.items()}
