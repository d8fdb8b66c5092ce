"""Which differences are put down to a real app's own noise, all of which a few controls cannot show."""

from compatctl.judge.comparer import Compared, Finding
from compatctl.judge.keys import UNSEEN, Sides

LEAST_LEAD, LEAST_LEAD_BESIDE_STRAYS = 0.5, 0.65


class Noise:
    def __init__(self, sides: Sides, compared: Compared) -> None:
        controls = range(sides.controls)
        self._familiar = {(k.facet, k.place, k.part, k.values[at]) for k in compared.varying for at in controls}
        self._whole_trials = len(sides.whole.keys() & set(sides.subjects))

    def explains(self, finding: Finding) -> bool:
        key, count = finding.key, finding.count
        first_trial = [at for at, value in enumerate(key.values) if value is not UNSEEN][count.controls]
        # Each re-run shows more of the app's noise. Held against the subject, that would call for the next.
        is_only_in_re_runs = first_trial not in finding.sightings
        if key.is_firm:
            return is_only_in_re_runs and count.sightings == 1
        is_seldom = count.lead < (LEAST_LEAD_BESIDE_STRAYS if count.strays else LEAST_LEAD)
        is_inside_what_comes_and_goes = key.facet in ("dom", "look") and count.trials == 1 and self._whole_trials > 2
        return is_only_in_re_runs or is_seldom or is_inside_what_comes_and_goes or self._is_familiar(finding)

    def _is_familiar(self, finding: Finding) -> bool:
        """What controls do too, after this step or another, counts only while the subject does it every time."""
        key, count = finding.key, finding.count
        shown = {(key.facet, key.place, key.part, key.values[at]) for at in finding.sightings}
        return shown <= self._familiar and count.sightings < count.trials
