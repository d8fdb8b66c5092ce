"""Whether a difference is the subject's doing, or could be the app's own unsteadiness."""

import math
from dataclasses import dataclass

LEAST_SIGHTINGS = 4
"""An app that strays one time in ten does so this often in a row once in 10,000 pairs."""
GREATEST_CHANCE = 3e-4
MOST_ATTEMPTS = 14


@dataclass(frozen=True)
class Count:
    """Of one difference: in how many of the subject's trials it showed, and in how many of the controls."""

    sightings: int
    trials: int
    strays: int
    controls: int

    @property
    def is_steady(self) -> bool:
        """Always with the subject and never without, so more controls would add nothing."""
        return self.sightings == self.trials and not self.strays

    @property
    def is_noise(self) -> bool:
        """So common that it may be a mark of each build, which no number of trials would tell from the subject's."""
        return self.strays >= 4 and 5 * self.strays > 2 * self.controls

    @property
    def is_confirmed(self) -> bool:
        is_unlikely = self.is_steady or self._chance() <= GREATEST_CHANCE
        return self.sightings >= LEAST_SIGHTINGS + 2 * bool(self.strays) and is_unlikely and not self.is_noise

    @property
    def may_be_confirmed(self) -> bool:
        return 2 * self.sightings >= self.trials and not self.is_noise

    def _chance(self) -> float:
        """Fisher's exact test: that so many of the odd trials were the subject's, if it makes no difference."""
        odd, every = self.sightings + self.strays, self.trials + self.controls
        ways = (
            math.comb(odd, n) * math.comb(every - odd, self.trials - n)
            for n in range(self.sightings, min(odd, self.trials) + 1)
        )
        return sum(ways) / math.comb(every, self.trials)
