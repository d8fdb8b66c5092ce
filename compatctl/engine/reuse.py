"""A group's first attempt, with stored controls where they serve.

They can only give a pass: at anything else a flow's are set aside, and run again. Of checks and programs, only those
that differed are.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

from compatctl.builders.materials import Materials
from compatctl.engine.attempting import one_attempt
from compatctl.engine.turns import Task
from compatctl.judge.attempts import ATTEMPTS
from compatctl.judge.facts import is_sound
from compatctl.judge.group import GroupJudge
from compatctl.masking.run import Masking
from compatctl.plan.latencies import draw
from compatctl.plan.plan import Plan
from compatctl.plan.spec import Comparison, TrialSpec
from compatctl.plan.specs import spec_of
from compatctl.plan.trials import Group
from compatctl.records.trial import CauseRecord, ConfirmedRecord, TrialRecord
from compatctl.store.controls import ControlStore, record_key
from compatctl.values import hash_value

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
        masking: Masking,
        stores: Mapping[str, ControlStore],
        keep: Callable[[TrialRecord], None],
        say: Callable[[str], None],
        *,
        only_stores: bool,
    ) -> None:
        """`stores` are those of the real apps whose recording is kept. Any other real app's is new each time."""
        self._keep, self._say, self._only_stores = keep, say, only_stores
        shared = ControlStore()
        self._stores = {app: shared for app, each in plan.apps.items() if not each.target} | dict(stores)
        self._materials, self._masking, self._browsers = materials, masking, plan.browsers
        # By the day too, so that a nightly run comes to check every record.
        self._sample = sample_of([each for each in groups if each.kind != "sample"], plan.id, str(date.today()))
        self._distrusted_apps: set[str] = set()
        self._plan = plan

    def trim(self) -> None:
        for store in set(self._stores.values()):
            store.trim()

    def attempts(self, judge: GroupJudge, group: Group, rest: Callable[[GroupJudge], Task[None]]) -> Task[GroupJudge]:
        """`rest` makes the attempts that the judge still wants."""
        while (wanted := judge.next_trials())[1] and wanted[0] < 1:
            yield from one_attempt(judge, group.id, *wanted)
        attempt, specs = wanted
        store = self._stores.get(group.row.app)
        if attempt != 1 or store is None or judge.last_attempt:
            yield from rest(judge)
            return judge
        keys = {spec.name.id: self._key(spec) for spec in specs if spec.name.is_control and _repeats(spec)}
        stored = [record for name, key in keys.items() for record in self._stored(store, key, name, group)]
        if stored and group.id not in self._sample and group.row.app not in self._distrusted_apps:
            self._masking.note_stored_control(stored[0])
            yield from one_attempt(
                judge, group.id, 1, [s for s in specs if all(s.name.id != each.id for each in stored)]
            )
            tried = judge.supposing(stored)
            if tried.has_plainly_passed() or (specs[0].backend.scenario.runs_code and len(stored) == len(keys)):
                for record in stored:
                    self._keep(record)
                yield from rest(tried)
                for key in keys.values() if not _are_good(tried, tried.comparisons[0]) else ():
                    store.drop(key)
                return tried
        yield from rest(judge)
        self._store(judge, group, store, keys, stored)
        return judge

    def confirmed_earlier(self, group: Group) -> set[tuple[str, str]]:
        """What the subject's last run confirmed in this group, whichever version of the subject that was."""
        store = None if self._only_stores else self._stores.get(group.row.app)
        record = store and store.get(self._key_of_confirmed(group), ConfirmedRecord)
        return set(record.differences if record else ())

    def note_confirmed(self, group: Group, differences: Collection[tuple[str, str]]) -> None:
        if not (store := self._stores.get(group.row.app)):
            return
        if differences:
            record = ConfirmedRecord(group=group.id, differences=tuple(sorted(differences)))
            store.put(self._key_of_confirmed(group), record)
        else:
            store.drop(self._key_of_confirmed(group))

    def _key_of_confirmed(self, group: Group) -> str:
        """By the control's key, so that it holds only for the same app, steps, browser and harness."""
        control = next(trial for trial in group.trials if trial.is_control)
        return self._key(spec_of(self._plan, control), "confirmed", self._plan.subject.name)

    def causes(self, spec: TrialSpec, names: Collection[str], search: Task[CauseRecord]) -> Task[CauseRecord]:
        """The search changes no verdict, so it is made once for the same subject and differences."""
        store = self._stores.get(spec.name.row.app)
        if store is None or not any(
            each.spec == spec.build for each in self._materials.builds
        ):  # It ran before a resume.
            return (yield from search)
        key = self._key(spec, *sorted(names))
        if self._only_stores or not (record := store.get(key, CauseRecord)):
            store.put(key, record := (yield from search))
        return record

    def _stored(self, store: ControlStore, key: str, name: str, group: Group) -> Iterator[TrialRecord]:
        for attempt in () if self._only_stores else range(1, ATTEMPTS + 1):
            record = store.get(key if attempt == 1 else hash_value([key, attempt])[:40], TrialRecord)
            if not (record and self._masking.can_compare(record)):
                return
            yield record.model_copy(
                update={"id": name, "group": group.id, "attempt": attempt, "seconds": 0, "is_reused": True}
            )

    def _key(self, spec: TrialSpec, *more: str) -> str:
        return record_key(
            spec, self._materials.build(spec.build).record.key, self._browsers.get(spec.browser, ""), *more
        )

    def _store(
        self,
        judge: GroupJudge,
        group: Group,
        store: ControlStore,
        keys: Mapping[str, str],
        stored: Sequence[TrialRecord],
    ) -> None:
        """A scripted app's only if they agreed. A real app's later ones too, since they show what varies in it."""
        for each in {each.baselines[0].name: each for each in judge.comparisons}.values():
            is_real, are_good = each.candidate.site is not None, _are_good(judge, each)
            for spec in (spec for spec in each.baselines if spec.name.id in keys):
                key, fresh = (
                    keys[spec.name.id],
                    [r for r in judge.records_of([spec]) if is_sound(r) and not r.is_partial],
                )
                if not (are_good and fresh):
                    store.drop(key)
                    continue
                for attempt, record in enumerate(fresh[: ATTEMPTS if is_real else 1], 1):
                    store.put(key if attempt == 1 else hash_value([key, attempt])[:40], record)
                earlier = next((record for record in stored if record.id == spec.name.id), None)
                is_stale = (
                    earlier
                    and not _may_vary(each)
                    and judge.differences_in(replace(each, promise="transparent"), earlier)
                )
                if is_stale and group.row.app not in self._distrusted_apps:
                    self._distrusted_apps.add(group.row.app)
                    self._say(
                        f"The stored {spec.name.id} is dropped, since a fresh one differs. Its app reuses no more."
                    )


def _may_vary(comparison: Comparison) -> bool:
    return comparison.candidate.site is not None or comparison.scenario.generates_calls


def _are_good(judge: GroupJudge, comparison: Comparison) -> bool:
    compared = judge.compared_controls(comparison)
    has_agreed = compared is not None and (_may_vary(comparison) or compared == (1, ()))
    return judge.as_run(comparison) is comparison and has_agreed


def _repeats(spec: TrialSpec) -> bool:
    """Whether its record holds no time of the real clock that is compared."""
    if spec.site:
        return spec.site.replays_a_flow
    return spec.clock == "virtual" or spec.backend.scenario.runs_code
