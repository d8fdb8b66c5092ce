"""trials.jsonl: records appended as they are made, and read back one group at a time."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from pydantic import BaseModel, ValidationError

from compatctl.errors import CutShort, UsageError
from compatctl.judge.group import GroupJudge
from compatctl.masking.masker import new_key
from compatctl.masking.run import Masking
from compatctl.plan.plan import Plan
from compatctl.plan.specs import comparisons_of
from compatctl.plan.trials import Group
from compatctl.records.provenance import BuildRecord, ServerImportResult
from compatctl.records.trial import CauseRecord, ConfirmedRecord, GroupRecord, RetryRecord, TrialRecord
from compatctl.store.folder import RunFolder, parse_stored

# How we begin each line. Indexing by this is several times quicker than parsing; any other spelling is parsed.
_START = re.compile(rb'\{"format":\d+,"kind":"trial",(?:"plan":"(\w*)",)?"id":"([^"\\]*)","group":"([^"\\]*)"')

_KINDS: dict[object, type[GroupRecord]] = {"retry": RetryRecord, "confirmed": ConfirmedRecord, "cause": CauseRecord}


class JournalFull(CutShort):
    """A record could not be stored. Those before it are intact."""


def line_of(record: GroupRecord | BuildRecord) -> bytes:
    return _with_header(record).encode() + b"\n"


def _with_header(record: BaseModel) -> str:
    header = json.dumps(record.model_dump(include={"format", "kind"}), separators=(",", ":"))
    return f"{header[:-1]},{record.model_dump_json(exclude_defaults=True)[1:]}"


def parse_line(line: bytes, where: object = "a record") -> GroupRecord:
    if _START.match(line):
        with suppress(ValidationError):
            return TrialRecord.model_validate_json(line)
    data = _parse_json(line, where)
    return parse_stored(data, _KINDS.get(str(data.get("kind")), TrialRecord), where)


def _parse_json(line: bytes, where: object) -> dict[str, object]:
    with suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(line), dict):
            return data
    raise UsageError(f"{where}: not a record. Delete that line; `compatctl run --resume` then makes it again.")


class Journal:
    def __init__(self, folder: RunFolder, plan: Plan | None = None) -> None:
        """The plan is the folder's own, unless it is given."""
        self.path, self.plan = folder.journal_file, plan or folder.read_plan()
        self._plan_id, self._masking = self.plan.id, Masking(new_key())
        self.builds: list[BuildRecord] = []
        self._places: dict[str, list[tuple[int, int]]] = defaultdict(list)
        """By group: each line's offset and number."""
        self._end = self._lines = 0
        self.catch_up()

    def catch_up(self) -> None:
        """Also takes in a line whose `append` was interrupted after it had been written."""
        if self.path.exists():
            with self.path.open("rb") as file:
                file.seek(self._end)
                # A last line without its newline was torn, and its trial counts as not run.
                for line in filter(lambda line: line.endswith(b"\n"), file):
                    self._index(line)

    @property
    def server_import(self) -> ServerImportResult | None:
        return next((build.server_import for build in reversed(self.builds) if build.server_import), None)

    def append(self, record: GroupRecord | BuildRecord) -> None:
        self.append_line(line_of(record.model_copy(update={"plan": self._plan_id})))

    def append_line(self, line: bytes) -> None:
        try:
            descriptor = os.open(self.path, os.O_WRONLY | os.O_CREAT, 0o666)
            try:
                os.ftruncate(descriptor, self._end)
                written = 0
                while written < len(line):
                    written += os.pwrite(descriptor, line[written:], self._end + written)
            finally:
                os.close(descriptor)
        except OSError as error:
            raise JournalFull(f"{self.path} cannot be written ({error.strerror}); free some space") from None
        self._index(line)

    @property
    def has_trials(self) -> bool:
        return bool(self._places)

    def has(self, group: str) -> bool:
        return group in self._places

    def lines(self, group: str) -> list[bytes]:
        return [line for _, line in self._read(group)]

    def records(self, group: str) -> list[GroupRecord]:
        return [self._masked(parse_line(line, f"{self.path}:{number}")) for number, line in self._read(group)]

    def trial(self, group: str, name: str | None, attempt: int | None) -> TrialRecord | None:
        """Parses as few as it can, since a real app's group may hold a hundred megabytes."""
        for number, line in self._read(group):
            if (start := _START.match(line)) and start[2].decode(errors="replace") != name:
                continue
            record = self._masked(parse_line(line, f"{self.path}:{number}"))
            if isinstance(record, TrialRecord) and (record.id, record.attempt) == (name, attempt):
                return record
        return None

    def _masked(self, record: GroupRecord) -> GroupRecord:
        """Earlier releases stored secrets as they came, or as hashes that can be guessed."""
        if not (self.plan.is_of_earlier_judge and isinstance(record, TrialRecord)):
            return record
        planned = next(filter(None, map(self.plan.scenarios.get, record.id.split("/")[2:3])), None)
        return self._masking.masked(record, planned.definition) if planned else record

    def judge(self, group: Group) -> GroupJudge:
        records = () if self.plan.is_of_earlier_judge else self.records(group.id)
        return GroupJudge(comparisons_of(self.plan, group), records, self.server_import)

    def _read(self, group: str) -> Iterator[tuple[int, bytes]]:
        if group in self._places:
            with self.path.open("rb") as file:
                for offset, number in self._places[group]:
                    file.seek(offset)
                    yield number, file.readline()

    def _index(self, line: bytes) -> None:
        self._lines += 1
        where = f"{self.path}:{self._lines}"
        if start := _START.match(line):
            self._require_own((start[1] or b"").decode(), where)
            self._places[start[3].decode(errors="replace")].append((self._end, self._lines))
        elif line.strip():
            data = _parse_json(line, where)
            self._require_own(data.get("plan", ""), where)
            if data.get("kind") == "build":
                self.builds.append(parse_stored(data, BuildRecord, where))
            else:
                self._places[parse_line(line, where).group].append((self._end, self._lines))
        self._end += len(line)

    def _require_own(self, plan_id: object, where: str) -> None:
        if plan_id != self._plan_id and not self.plan.is_of_earlier_judge:
            raise UsageError(
                f"{where}: this record was not made for the plan.json beside it. "
                "Restore the run's own files, or run again with another --out."
            )
