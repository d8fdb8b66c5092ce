"""What a bad network does to a trial. Each draw depends on the seed and the call, and never on when the call came."""

from dataclasses import dataclass
from typing import NamedTuple, get_args

from compatctl.definitions.scenario import Route, Scenario
from compatctl.definitions.step import INPUTS, Step
from compatctl.plan.latencies import draw
from compatctl.values import NETWORKS, Fault, Network

SLOW_MS, REORDERED_MS = (500, 1200), (200, 1200)
SPELL_MS = 1500
"""For so long after a step's last input, a real app's answers may be late. The step then settles as any other does."""
STATUSES: dict[Fault, int] = {"failing": 503, "lost-commit": 502}


class Turn(NamedTuple):
    """One call of a real app, named alike in every trial."""

    call: int
    """A hash of what it asks. That may be a secret, so it is never stored."""
    nth: int
    """How many such calls came before it."""


class Late(NamedTuple):
    turn: Turn
    steps: int
    """How many further inputs its answer waits for. With none, it comes at the end of its own step."""


@dataclass(frozen=True)
class Schedule:
    """With neither a network nor given delays it disturbs nothing, and only keeps the steps as long as the others'."""

    network: Network | None = None
    seed: int = 0
    late: tuple[Late, ...] = ()
    pressed_again: tuple[int, ...] = ()
    """The steps, counted from 1, whose press the user repeats while its write is open."""

    @property
    def fault(self) -> Fault | None:
        return next((each for each in get_args(Fault) if each == self.network), None)

    @property
    def slow_ms(self) -> int:
        """The same for every call, so that the answers keep their order."""
        return draw(SLOW_MS, self.seed, "slow")

    def delay_ms(self, turn: Turn) -> int:
        if self.network == "reordered":
            return draw(REORDERED_MS, self.seed, "reordered", turn)
        return self.slow_ms if self.network == "slow" else 0

    def outlasts_its_step(self, turn: Turn) -> bool:
        return self.network == "reordered" and draw((0, 2), self.seed, "outlasts", turn) == 0


def is_a_press(step: Step) -> bool:
    """One that a user repeats when nothing seems to happen."""
    return step.times == 1 and (step.click is not None or step.press == "Enter")


def with_latencies(scenario: Scenario, schedule: Schedule) -> Scenario:
    """Its races are drawn anew from the wider ranges, which keeps their answers well apart."""
    if schedule.network not in ("slow", "reordered"):
        return scenario
    more = (schedule.slow_ms,) * 2 if schedule.network == "slow" else (0, REORDERED_MS[1])

    def later(latency: tuple[int, int] | None) -> dict[str, object]:
        return {"latency": latency and (latency[0] + more[0], latency[1] + more[1])}

    def changed(route: Route) -> Route:
        cases = tuple(case.model_copy(update=later(case.latency)) for case in route.cases)
        return route.model_copy(update=later(route.latency) | {"cases": cases})

    routes = {name: changed(route) if route.is_asked_once else route for name, route in scenario.routes.items()}
    return scenario.model_copy(update={"routes": routes})


def networks_for(scenario: Scenario) -> tuple[Network, ...]:
    """Those that have something to disturb in a scripted scenario."""
    routes = [route for route in scenario.routes.values() if route.is_asked_once]
    if not routes or scenario.runs_code or not any(step.action in INPUTS for step in scenario.steps):
        return ()
    idle = {
        "lost-commit": not any(route.writes for route in routes),
        "offline": any(step.offline for step in scenario.steps),
    }
    return tuple(each for each in NETWORKS if not idle.get(each))
