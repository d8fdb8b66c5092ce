"""Whether a difference is the subject's doing, or could be the app's own unsteadiness."""

import math
from dataclasses import dataclass

LEAST_SIGHTINGS = 4
GREATEST_CHANCE = 5.2e-4
"""Five trials with the difference beside six controls without it stay within this, however often an app strays."""
GREATEST_CHANCE_IF_FIRM = 4e-3
"""Four beside four do."""


@dataclass(frozen=True)
class Count:
    """Of one key: in how many of the subject's trials it was odd, and in how many of the controls."""

    sightings: int
    trials: int
    strays: int
    controls: int

    @property
    def is_steady(self) -> bool:
        return self.sightings == self.trials and not self.strays

    @property
    def is_usual(self) -> bool:
        return 2 * self.sightings > self.trials

    @property
    def lead(self) -> float:
        """By how much the odd trials' share is greater with the subject."""
        return self.sightings / self.trials - self.strays / self.controls

    def is_confirmed(self, *, is_firm: bool, rivals: int) -> bool:
        """`rivals` are the things of its kind that vary in this app. Each is another chance of a coincidence."""
        greatest = (GREATEST_CHANCE_IF_FIRM if is_firm and self.is_steady else GREATEST_CHANCE) / (1 + rivals)
        return self.sightings >= LEAST_SIGHTINGS and self._chance() <= greatest

    def _chance(self) -> float:
        odd, every = self.sightings + self.strays, self.trials + self.controls
        if self.is_steady:  # For the app that strays just as often as makes this likeliest.
            return float((odd / every) ** odd * (self.controls / every) ** self.controls)
        # Fisher's exact test: that so many of the odd trials were the subject's, if it makes no difference.
        ways = (
            math.comb(odd, n) * math.comb(every - odd, self.trials - n)
            for n in range(self.sightings, min(odd, self.trials) + 1)
        )
        return sum(ways) / math.comb(every, self.trials)
