"""Masks the records of one run alike, so that masking makes no difference between a subject's and its controls'."""

from collections import OrderedDict
from dataclasses import dataclass, field

from compatctl.definitions.scenario import Scenario
from compatctl.masking.masker import Masker
from compatctl.masking.record import with_masks
from compatctl.masking.scenario import declared_secrets
from compatctl.records.trial import TrialRecord
from compatctl.values import hash_value

PUBLIC_KEY = "built-in"
"""For the built-in apps and scenarios, which hold no secret of the user's. Their controls then serve any run."""
_GROUPS_REMEMBERED = 64


@dataclass
class _Controls:
    secrets: set[str] = field(default_factory=set)
    shown: str = ""
    """The latest one, as it is stored."""


class Masking:
    def __init__(self, key: str) -> None:
        self.key = key
        self._controls: OrderedDict[str, _Controls] = OrderedDict()

    def can_compare(self, record: TrialRecord) -> bool:
        """Whether this run would have masked it alike."""
        return record.masked_with in ("", _name_of(self.key), _name_of(PUBLIC_KEY))

    def note_stored_control(self, record: TrialRecord) -> None:
        self._of(record.group).shown = record.model_dump_json(exclude={"screenshot"})

    def masked(
        self,
        record: TrialRecord,
        scenario: Scenario,
        *,
        is_control: bool = True,
        is_private: bool = True,
        keeps_originals: bool = False,
    ) -> TrialRecord:
        """Each secret that a first pass finds is then masked everywhere."""
        key, controls = self.key if is_private else PUBLIC_KEY, self._of(record.group)
        masker = Masker(key, {*record.secrets, *declared_secrets(scenario), *controls.secrets})
        masked = with_masks(record, masker)
        # A subject may keep a text of the page under a secret's name. What a control shows plainly is no secret.
        found = {each for each in masker.found - masker.secrets if is_control or each not in controls.shown}
        if found:
            masker = Masker(key, masker.secrets | found)
            masked = with_masks(record, masker)
        oracle = masker.json(scenario.oracle.model_dump(mode="json")) if is_private and scenario.oracle else None
        masked = masked.model_copy(update={"oracle": oracle, "masked_with": _name_of(key) if masker.originals else ""})
        if is_control:
            controls.secrets, controls.shown = (
                masker.secrets,
                masked.model_dump_json(exclude={"screenshot": True, "steps": {"__all__": {"picture"}}}),
            )
        return masked.model_copy(update={"originals": masker.originals}) if keeps_originals else masked

    def _of(self, group: str) -> _Controls:
        controls = self._controls.setdefault(group, _Controls())
        self._controls.move_to_end(group)
        if len(self._controls) > _GROUPS_REMEMBERED:
            self._controls.popitem(last=False)
        return controls


def _name_of(key: str) -> str:
    return hash_value(key)[:8]
