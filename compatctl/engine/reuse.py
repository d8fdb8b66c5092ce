"""A group's first attempt, with stored controls where they serve.

They can only give a pass. At anything else they are set aside, and the controls are run.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date

from compatctl.builders.materials import Materials
from compatctl.engine.attempting import one_attempt
from compatctl.engine.scheduler import Task
from compatctl.judge.group import GroupJudge
from compatctl.judge.promises import between_controls
from compatctl.plan.latencies import draw
from compatctl.plan.plan import Plan
from compatctl.plan.spec import TrialSpec
from compatctl.plan.trials import Group
from compatctl.records.trial import CauseRecord, TrialRecord
from compatctl.store.controls import ControlStore, record_key

GROUPS_PER_SAMPLE = 20


def sample_of(groups: Sequence[Group], *seed: object) -> set[str]:
    """The groups whose stored controls are checked against fresh ones."""
    first = draw((0, min(len(groups), GROUPS_PER_SAMPLE) - 1), *seed) if groups[1:] else 1
    return {group.id for group in groups[first::GROUPS_PER_SAMPLE]}


class Reuse:
    def __init__(
        self,
        plan: Plan,
        groups: Sequence[Group],
        materials: Materials,
        keep: Callable[[TrialRecord], None],
        say: Callable[[str], None],
        *,
        only_stores: bool,
    ) -> None:
        self.store, self._keep, self._say, self._only_stores = ControlStore(), keep, say, only_stores
        self._materials, self._browsers = materials, plan.browsers
        # By the day too, so that a nightly run comes to check every record.
        self._sample = sample_of([each for each in groups if each.kind != "sample"], plan.id, str(date.today()))
        self._distrusted_apps: set[str] = set()

    def first_attempt(self, judge: GroupJudge, group: Group) -> Task[GroupJudge]:
        """Gives the judge to go on with."""
        while (wanted := judge.next_trials())[1] and wanted[0] < 1:
            yield from one_attempt(judge, group.id, *wanted)
        attempt, specs = wanted
        if attempt != 1:
            return judge
        keys = {spec.name.id: self._key(spec) for spec in specs if spec.name.is_control and spec.clock == "virtual"}
        stored = {
            name: record.model_copy(update={"id": name, "group": group.id, "seconds": 0, "is_reused": True})
            for name, key in keys.items()
            if not self._only_stores and (record := self.store.get(key, TrialRecord))
        }
        if stored and group.id not in self._sample and group.row.app not in self._distrusted_apps:
            yield from one_attempt(judge, group.id, 1, [spec for spec in specs if spec.name.id not in stored])
            if (tried := judge.supposing(stored.values())).has_plainly_passed():
                for record in stored.values():
                    self._keep(record)
                return tried
        lacking = [spec for spec in specs if (spec.name.id, 1) not in judge.records]
        yield from one_attempt(judge, group.id, 1, lacking)
        self._store(judge, group, keys, stored)
        return judge

    def causes(self, spec: TrialSpec, names: Collection[str], search: Task[CauseRecord]) -> Task[CauseRecord]:
        """The search changes no verdict, so it is made once for the same subject and differences."""
        if not any(each.spec == spec.build for each in self._materials.builds):  # It ran before a resume.
            return (yield from search)
        key = self._key(spec, *sorted(names))
        if self._only_stores or not (record := self.store.get(key, CauseRecord)):
            self.store.put(key, record := (yield from search))
        return record

    def _key(self, spec: TrialSpec, *more: str) -> str:
        return record_key(
            spec, self._materials.build(spec.build).record.key, self._browsers.get(spec.browser, ""), *more
        )

    def _store(
        self, judge: GroupJudge, group: Group, keys: Mapping[str, str], stored: Mapping[str, TrialRecord]
    ) -> None:
        """Only controls that agreed with each other."""
        for each in {each.baselines[0].name: each for each in judge.comparisons}.values():
            are_alike = judge.as_run(each) is each and judge.compared_controls(each) == (1, ())
            for name in (spec.name.id for spec in each.baselines if spec.name.id in keys):
                if not are_alike:
                    self.store.drop(keys[name])
                    continue
                fresh = judge.records[name, 1]
                self.store.put(keys[name], fresh)
                is_stale = name in stored and between_controls(each.scenario, stored[name], fresh, each.rules)
                if is_stale and group.row.app not in self._distrusted_apps:
                    self._distrusted_apps.add(group.row.app)
                    self._say(f"The stored {name} is dropped, since a fresh one differs. Its app reuses no more.")
