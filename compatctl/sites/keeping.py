"""A folder with a real app's flows, recording and controls, which serves until the app has changed."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from compatctl.builders.cache import cache_root
from compatctl.definitions.catalog import AppSource
from compatctl.definitions.flows import CRAWL, LOGIN
from compatctl.errors import UsageError
from compatctl.masking.scenario import masked_scenario, unmasked_definition
from compatctl.plan.plan import RULES, Plan, PlannedScenario
from compatctl.plan.target import Recorded
from compatctl.records.base import StoredFile
from compatctl.records.plan import SecretsFile
from compatctl.records.recording import Exchange, Recording
from compatctl.sites.target import path_in
from compatctl.store.controls import ControlStore
from compatctl.store.folder import (
    FLOWS_FOLDER,
    SECRETS_FILE,
    parse_stored,
    read_json,
    read_secrets,
    write_atomically,
    write_flows,
    write_secrets,
)
from compatctl.values import hash_value

KEPT_FILE, CONTROLS_FOLDER, _LOCK = "kept.json", "controls", ".compatctl-lock"
_OPENING_TAG = re.compile(rb"<([a-z][\w-]*)(?:[^>]*?\s(?:class|src)=\"([^\"?]*))?")


class KeptFile(StoredFile):
    settings: str
    """A hash of all that the recording rests on, but for a running app's own code."""
    recorded: Recorded
    written: dict[str, str] = {}
    """A hash of each written flow, without what it types."""
    crawled: dict[str, PlannedScenario] = {}


class Kept:
    def __init__(self, path: Path) -> None:
        self.path, self._file, self._secrets_file = path, path / KEPT_FILE, path / SECRETS_FILE
        self.controls = ControlStore(folder=path / CONTROLS_FOLDER)

    @staticmethod
    def of(app: AppSource, plan: Plan) -> "Kept | None":
        """A built-in app's is in the cache."""
        assert app.definition.check
        if given := app.definition.check.keep:
            return Kept(path_in(app, given))
        name = f"{app.id}-{hash_value([_settings(plan, app.id), _flows_asked_for(plan, app.id)])[:16]}"
        return None if app.is_own else Kept(cache_root() / "recordings" / name)

    @contextmanager
    def claimed(self) -> Iterator[None]:
        if self.path.exists() and not (self.path.is_dir() and self._is_ours_or_empty):
            raise UsageError(
                f"--keep: {self.path} holds other files. Name a new folder, or one that --keep has filled."
            )
        self.path.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path / _LOCK):
            yield

    @property
    def _is_ours_or_empty(self) -> bool:
        names = {each.name for each in self.path.iterdir()}
        return not names or KEPT_FILE in names or (_LOCK in names and names <= {_LOCK, SECRETS_FILE, ".gitignore"})

    @property
    def masking_key(self) -> str:
        return read_secrets(self._secrets_file).key if self._file.exists() and self._secrets_file.exists() else ""

    def read(self, plan: Plan, app: str) -> tuple[Recorded, dict[str, PlannedScenario], Recording] | None:
        """Without the flows whose files have changed. None if it is for other settings, or has lost its recording."""
        if not (self._file.exists() and self._secrets_file.exists()):
            return None
        kept, secrets = parse_stored(read_json(self._file), KeptFile, self._file), read_secrets(self._secrets_file)
        if kept.settings != _settings(plan, app) or not secrets.recording:
            return None
        crawled = {
            name: each.model_copy(update={"definition": unmasked_definition(each.definition, secrets.secrets)})
            for name, each in kept.crawled.items()
        }
        now = _written(plan, app)
        same = {name for name, each in kept.written.items() if now.get(name, (each,))[0] == each}
        same -= {name for name, (_, typed) in now.items() if not typed.items() <= secrets.secrets.items()}
        flows = {name: each for name, each in kept.recorded.flows.items() if name in same or name in crawled}
        if (login := plan.targets[app].prefix + LOGIN) in now and login not in same:
            return None
        return kept.recorded.model_copy(update={"flows": flows}), crawled, secrets.recording

    def write(self, plan: Plan, app: str, recording: Recording, key: str) -> None:
        recorded, written = plan.recorded[app], _written(plan, app)
        found = {name: plan.scenarios[name] for each in recorded.explorations.values() for name in each.flows}
        crawled, secrets = {}, {mask: text for _, typed in written.values() for mask, text in typed.items()}
        for name, each in found.items():
            definition, originals = masked_scenario(name, each.definition)
            crawled[name], secrets = each.model_copy(update={"definition": definition}), secrets | originals
        hashes = {name: own for name, (own, _) in written.items()}
        write_secrets(self._secrets_file, SecretsFile(key=key, secrets=secrets, recording=recording))
        kept = KeptFile(settings=_settings(plan, app), recorded=recorded, written=hashes, crawled=crawled)
        write_atomically(self._file, kept.model_dump_json(indent=1, exclude_none=True) + "\n")
        shutil.rmtree(self.path / FLOWS_FOLDER, ignore_errors=True)
        write_flows(self.path / FLOWS_FOLDER, found)


def _settings(plan: Plan, app: str) -> str:
    planned, selection = plan.apps[app], plan.selection
    target = plan.targets[app].model_dump(mode="json", exclude={"command", "tests"})
    page = planned.definition.url.partition("?")[0]
    # A run that does not crawl must not tell of what an earlier crawl reached.
    how = selection.browser, selection.clock, plan.targets[app].prefix + CRAWL in _flows_asked_for(plan, app)
    return hash_value([RULES, plan.compatctl, planned.info.hash, target, page, *how])[:16]


def _flows_asked_for(plan: Plan, app: str) -> list[str]:
    return sorted({row.scenario for row in plan.selection.rows if row.app == app})


def _written(plan: Plan, app: str) -> dict[str, tuple[str, dict[str, str]]]:
    """Each one's hash and secrets. A suite's tests are recorded anew each time, since their code may have changed."""
    found = {name for each in plan.recorded.get(app, Recorded()).explorations.values() for name in each.flows}
    flows = {}
    for name, each in plan.scenarios.items():
        if each.definition.apps == (app,) and name not in found and name not in plan.targets[app].tests:
            definition, originals = masked_scenario(name, each.definition)
            flows[name] = hash_value([definition.model_dump(mode="json"), each.files, each.is_crawled]), originals
    return flows


def has_changed(kept: Recording, now: Recording, load: str) -> bool:
    """By what loading a running app brings: its scripts and styles, and the kinds of element in its pages."""

    def pages(recording: Recording) -> set[tuple[bytes, bytes]]:
        own = (each for each in recording.of(load) if _is_of_type(each, "html"))
        return {tag for each in own for tag in _OPENING_TAG.findall(re.sub(rb"\d+", b"", recording.read(each.content)))}

    def code(recording: Recording) -> dict[str, str]:
        return {each.address: each.content for each in recording.assets if _is_of_type(each, "javascript", "css")}

    return pages(kept) != pages(now) or not code(now).items() <= code(kept).items()


def _is_of_type(exchange: Exchange, *kinds: str) -> bool:
    return any(name.lower() == "content-type" and kind in value for name, value in exchange.headers for kind in kinds)
