"""A run's folder: its plan, the subject's snapshot, the journal and the reports."""

import base64
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from pydantic import ValidationError

from compatctl.definitions.flows import flow_text
from compatctl.errors import UsageError, first_problem
from compatctl.masking.masker import new_key
from compatctl.masking.scenario import without_declared_secrets
from compatctl.plan.plan import Plan, PlannedScenario
from compatctl.records.base import FORMAT, Stored
from compatctl.records.migrations import migrated
from compatctl.records.plan import PlanFile, SecretsFile

RESULTS = Path("results")
MOST_STORED_BYTES = 200_000_000
BESIDE_FOLDER = "beside"
"""Next to the packed subject: the packed libraries that are loaded beside it."""
SECRETS_FILE = "secrets.json"
RECORDINGS_FOLDER, FLOWS_FOLDER = "recordings", "flows"
_LOCK = ".compatctl-lock"
_IGNORED = ".gitignore"

Model = TypeVar("Model", bound=Stored)


def default_folder(prefix: str = "run") -> Path:
    """Makes it at once, so that two runs started together get different ones."""
    stamp = datetime.now().strftime("%Y%m%d-%H%M%S")
    for number in count(1):
        path = RESULTS / f"{prefix}-{stamp}{f'-{number}' * (number > 1)}"
        try:
            path.mkdir(parents=True)
        except FileExistsError:
            if not RESULTS.is_dir():
                raise UsageError(f"{RESULTS} is a file. Name another folder with --out.") from None
        else:
            break
    return path


def write_atomically(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        draft.touch(mode)
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def write_secrets(path: Path, secrets: SecretsFile) -> None:
    """Only its owner can read it, and git ignores it."""
    ignored = path.with_name(_IGNORED)
    lines = ignored.read_bytes().splitlines() if ignored.exists() else []
    if path.name.encode() not in lines:
        write_atomically(ignored, b"\n".join([*lines, path.name.encode(), b""]))
    write_atomically(path, secrets.model_dump_json(exclude_none=True) + "\n", mode=0o600)


def update_secrets(path: Path, **changes: object) -> SecretsFile:
    changed = (read_secrets(path) if path.exists() else SecretsFile()).model_copy(update=changes)
    write_secrets(path, changed)
    return changed


def write_flows(folder: Path, flows: Mapping[str, PlannedScenario]) -> None:
    """Those that the crawl found, each beside the files that it uploads."""
    for name, flow in flows.items():
        write_atomically(folder / f"{name}.yaml", flow_text(without_declared_secrets(name, flow.definition)))
        for file, content in flow.files.items():
            write_atomically(folder / file, base64.b64decode(content))


def read_secrets(path: Path) -> SecretsFile:
    return parse_stored(read_json(path), SecretsFile, path)


def read_json(path: Path) -> object:
    try:
        if path.stat().st_size > MOST_STORED_BYTES:
            raise UsageError(f"{path}: larger than the limit of {MOST_STORED_BYTES:,} bytes. Check the path.")
        return json.loads(path.read_bytes())
    except OSError as error:
        raise UsageError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: not valid JSON ({error}). Restore the file or make it again.") from None


def parse_stored(data: object, model: type[Model], where: object) -> Model:
    data = migrated(data, model) if isinstance(data, dict) else data
    if isinstance(data, dict) and (found := data.get("format", FORMAT)) != FORMAT:
        raise UsageError(f"{where}: has format {found}, and this compatctl reads up to {FORMAT}. Upgrade compatctl.")
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise UsageError(f"{where}: damaged at {first_problem(error)}. Restore it or make it again.") from None


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.plan_file = path / "plan.json"
        self.secrets_file = path / SECRETS_FILE
        self.journal_file = path / "trials.jsonl"
        self.summary_file = path / "summary.json"
        self.subject = path / "subject"

    def read_plan(self) -> Plan:
        if not self.plan_file.is_file():
            raise UsageError(f"{self.path} is not a run: it has no plan.json. Give the folder that --out named.")
        stored = parse_stored(read_json(self.plan_file), PlanFile, self.plan_file)
        plan = parse_stored(stored.model_dump(), Plan, self.plan_file)
        if not self.secrets_file.exists():
            return plan
        return plan.with_secrets(read_secrets(self.secrets_file).secrets)

    def require_todays_judge(self, plan: Plan, wanted: str) -> None:
        if plan.is_of_earlier_judge:
            raise UsageError(
                f"{self.path} was judged by compatctl {plan.compatctl}, whose records this release cannot judge, so it "
                f"cannot be {wanted}. Use that release for it, or start a new run with another --out."
            )

    def recording_file(self, plan: Plan, app: str) -> Path:
        """Each worker reads only its own app's."""
        return self.secrets_file if plan.checked else self.path / RECORDINGS_FOLDER / app / SECRETS_FILE

    def write_plan(self, plan: Plan) -> None:
        if plan.secrets:
            update_secrets(self.secrets_file, secrets=plan.secrets)
        write_atomically(self.plan_file, plan.as_file().model_dump_json(indent=1) + "\n")

    def masking_key(self) -> str:
        """Made on first use. Call it while the folder is claimed."""
        key = read_secrets(self.secrets_file).key if self.secrets_file.exists() else ""
        return key or update_secrets(self.secrets_file, key=new_key()).key

    def require_unused(self) -> None:
        """A folder that a run claimed and left before it had a plan counts as unused."""
        if self.plan_file.exists():
            raise UsageError(f"{self.path} already holds a run. Continue it with --resume, or choose another --out.")
        if self.path.exists() and not self.path.is_dir():
            raise UsageError(f"{self.path} is a file. Name a new folder with --out.")
        names = {child.name for child in self.path.iterdir()} if self.path.exists() else set()
        begun = {_LOCK, self.subject.name, BESIDE_FOLDER, SECRETS_FILE, _IGNORED, ".plan.json.draft"}
        if names and not (_LOCK in names and names <= begun):
            raise UsageError(f"{self.path} is not empty and is not a run. Name a new folder with --out.")

    @contextmanager
    def claimed(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / _LOCK).acquire(blocking=False)
        except Timeout:
            raise UsageError(
                f"Another compatctl is writing to {self.path}. Wait for it, or choose another --out."
            ) from None
        with lock:
            yield

    def create(self, plan: Plan, subject: Path) -> None:
        """Call it while the folder is claimed."""
        self.require_unused()
        self.discard()
        shutil.copytree(subject, self.subject)
        if plan.beside:
            shutil.copytree(subject.with_name(BESIDE_FOLDER), self.path / BESIDE_FOLDER)
        self.write_plan(plan)

    def discard(self) -> None:
        """Takes back `create`."""
        self.plan_file.unlink(missing_ok=True)
        self.secrets_file.unlink(missing_ok=True)
        for folder in (self.subject, *(self.path / name for name in (BESIDE_FOLDER, RECORDINGS_FOLDER, FLOWS_FOLDER))):
            shutil.rmtree(folder, ignore_errors=True)


def require_empty(out: Path | None) -> None:
    if out and out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UsageError(f"{out} is in use. Name a new folder with --out.")
