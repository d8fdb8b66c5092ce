"""When a user's inputs come.

Chromium moves virtual time on by 10 ms for each load and each write to storage, the subject's too. If that added up,
the app's timers would fire at other steps than in the control. So on that clock a real app's steps keep to a plan.
"""

from dataclasses import dataclass

from compatctl.definitions.step import Step
from compatctl.plan.spec import TrialSpec
from compatctl.trial.settling import virtual_pauses_ms


@dataclass(frozen=True)
class Tempo:
    takes_its_time: bool
    """As on a real app: a step waits for the last to settle, and the mouse moves before a click."""
    settling_ms: int | None = None
    """How long that is planned to take, if it is planned."""
    most_catch_up_ms: int = 30
    least_between_inputs_ms: int = 0

    def between_inputs_ms(self, step: Step) -> int:
        return max(step.every_ms, self.least_between_inputs_ms)

    def planned_end(self, last_input_ms: float, now_ms: float) -> float:
        """The time from which the pause before the next step counts."""
        if not self.takes_its_time:
            return last_input_ms
        if self.settling_ms is None:
            return now_ms
        return max(last_input_ms + self.settling_ms, now_ms - self.most_catch_up_ms)


def tempo_of(spec: TrialSpec) -> Tempo:
    if spec.site and spec.clock == "virtual":
        settling_ms = sum(virtual_pauses_ms(spec.waits_longer_ms)) + spec.patience_ms
        return Tempo(takes_its_time=True, settling_ms=settling_ms, most_catch_up_ms=50, least_between_inputs_ms=20)
    return Tempo(takes_its_time=bool(spec.site))
