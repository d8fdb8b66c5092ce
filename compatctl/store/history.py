"""What this machine's earlier runs showed: how long each row's trials took, and which groups failed."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import mean

from pydantic import BaseModel

from compatctl.builders.cache import HISTORY, cache_root
from compatctl.plan.plan import Plan
from compatctl.plan.shards import expected_seconds
from compatctl.plan.trials import Group
from compatctl.store.folder import write_atomically
from compatctl.values import hash_value

MOST_FAILED = 1000


class _Past(BaseModel):
    trial_seconds: dict[str, float] = {}
    """By row: how long a planned trial kept one worker busy, with its re-runs, and less what was reused."""
    failed: list[str] = []


class History:
    def __init__(self, plan: Plan) -> None:
        selection, self._plan = plan.selection, plan
        kind = selection.clock, selection.browser, plan.model and selection.model_host, bool(plan.checked)
        self._own, self._any = (
            cache_root() / HISTORY / f"{hash_value([name, *kind])[:40]}.json" for name in (plan.subject.name, "")
        )
        self.failed = set(_read(self._own).failed)
        self._trial_seconds = _read(self._any).trial_seconds | _read(self._own).trial_seconds

    def expected_seconds(self, groups: Sequence[Group]) -> list[float]:
        """For each group, how long it keeps one worker busy. A row that never ran here is scaled as those that did."""
        usual = dict(zip(groups, expected_seconds(self._plan, groups), strict=True))
        known = {g: s * len(g.trials) for g in groups if (s := self._trial_seconds.get(_row(g))) is not None}
        scale = sum(known.values()) / sum(usual[group] for group in known) if known else 1
        return [known.get(group, scale * usual[group]) for group in groups]

    def note(self, seconds: Mapping[Group, float], failed: Collection[str]) -> None:
        """`seconds` has the groups that were finished."""
        by_row = defaultdict(list)
        for group, whole in seconds.items():
            by_row[_row(group)].append(whole / len(group.trials))
        for file in (self._own, self._any):
            past = _read(file)
            past.trial_seconds |= {row: round(mean(each), 3) for row, each in by_row.items()}
            still = set(past.failed) - {group.id for group in seconds}
            past.failed = [*failed, *still][: MOST_FAILED * (file == self._own)]
            with suppress(OSError):
                write_atomically(file, past.model_dump_json())


def _row(group: Group) -> str:
    return group.id.rpartition("/")[0]


def _read(file: Path) -> _Past:
    with suppress(OSError, ValueError):
        return _Past.model_validate_json(file.read_bytes())
    return _Past()
