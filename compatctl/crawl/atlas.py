"""What the crawl knows of an app, and which action it takes next. Pure, and the same for the same seed."""

from collections.abc import Collection, Mapping

from pydantic import BaseModel

from compatctl.crawl.actions import Action, opening
from compatctl.plan.latencies import draw

FOR_EACH_STEP_AWAY, FOR_A_LOAD = 0.6, 0.6
FOR_WHAT_JUST_APPEARED, FOR_EACH_FRUITLESS_TWIN = 1.6, 0.55
LONGEST_WAY, MOST_MISSES = 4, 2
LEAST_WORTH = 0.25
MOST_FRUITLESS = 40


class Known(BaseModel):
    twin: str
    worth: float
    uses: int = 0
    misses: int = 0
    reveals: list[str] = []
    """The actions that it has brought onto the screen."""


class Twins(BaseModel):
    uses: int = 0
    fruitless: int = 0
    """In a row."""


class Control(BaseModel):
    label: str
    page: str
    why_not: str = ""


class SignIn(BaseModel):
    page: str = ""
    """The first that asked for it."""
    bars_the_way: bool = False
    is_passed: bool = False
    has_account: bool = False
    used_elsewhere: int = 0
    """Controls other than links, on screens that ask for no password."""


class Atlas(BaseModel):
    actions: dict[str, Known] = {}
    twins: dict[str, Twins] = {}
    controls: dict[str, Control] = {}
    addresses: list[str] = []
    """Those that can be opened directly."""
    reached: set[int | str] = set()
    """Functions, kinds of control, pages and calls."""
    functions: set[int] = set()
    """All that V8 has told of."""
    fruitless: int = 0
    sign_in: SignIn = SignIn()

    def learn(self, actions: Mapping[str, Action], seed: int, favoured: Collection[str] = ()) -> None:
        """`favoured` are the kinds of step whose events the subject listens for."""
        for key, action in actions.items():
            if key not in self.actions:
                is_favoured = any(name in favoured for move in action.moves for name in move)
                worth = action.worth * (1.3 if is_favoured else 1) * (1 + draw((0, 100), seed, key) / 400)
                self.actions[key] = Known(twin=action.twin, worth=worth)

    def learn_address(self, address: str, shown: Collection[str]) -> None:
        if address not in self.addresses:
            self.addresses.append(address)
            self.actions[opening(address).key] = Known(twin="goto", worth=0, reveals=list(shown))

    def worth_of(self, key: str) -> float:
        known = self.actions[key]
        if known.uses or known.misses >= MOST_MISSES:
            return 0
        twins = self.twins.get(known.twin) or Twins()
        return float(known.worth * FOR_EACH_FRUITLESS_TWIN**twins.fruitless / (1 + twins.uses / 12))

    def choose(self, shown: Mapping[str, Action], appeared: Collection[str] = ()) -> tuple[Action, str | None] | None:
        """Also gives the action that it should bring onto the screen, if it is only a step on the way to that."""
        if self.fruitless >= MOST_FRUITLESS:
            return None
        ranked: list[tuple[float, Action, str | None]] = [
            (self.worth_of(key) * (FOR_WHAT_JUST_APPEARED if key in appeared else 1), action, None)
            for key, action in shown.items()
        ]
        ways = {action.key: (action, FOR_A_LOAD) for action in map(opening, self.addresses)}
        ways |= {key: (action, 1) for key, action in shown.items()}
        worths = self._worths_away_from(shown)
        for key, (action, share) in ways.items():
            known = self.actions[key]
            if known.misses < MOST_MISSES and (onward := [each for each in known.reveals if each in worths]):
                best = max(onward, key=worths.__getitem__)
                ranked.append((worths[best] * FOR_EACH_STEP_AWAY * share, action, best))
        worth, action, wanted = max(ranked, key=lambda each: each[0], default=(0, opening(""), None))
        return (action, wanted) if worth >= LEAST_WORTH else None

    def _worths_away_from(self, shown: Collection[str]) -> dict[str, float]:
        worths = {key: worth for key in self.actions if key not in shown and (worth := self.worth_of(key))}
        used = {
            k: each for k, each in self.actions.items() if each.uses and each.misses < MOST_MISSES and k not in shown
        }
        for _ in range(LONGEST_WAY - 1):
            onward = {key: max((worths.get(e, 0) for e in each.reveals), default=0) for key, each in used.items()}
            worths |= {key: worth * FOR_EACH_STEP_AWAY for key, worth in onward.items() if worth}
        return worths

    def note_taken(self, action: Action, wanted: str | None, appeared: Collection[str], *, is_fruitful: bool) -> None:
        known, twins = self.actions[action.key], self.twins.setdefault(action.twin, Twins())
        known.reveals += [key for key in appeared if key not in known.reveals]
        if wanted and wanted not in appeared:
            known.reveals.remove(wanted)
            self.actions[wanted].misses += 1
            if not set(appeared) & set(known.reveals):
                known.misses += 1
        if not known.uses:
            twins.uses += 1
            twins.fruitless = 0 if is_fruitful else twins.fruitless + 1
        self.fruitless = 0 if is_fruitful else self.fruitless + (not known.uses)
        known.uses += 1

    def note_missed(self, action: Action, why: str = "it was covered, or had gone") -> None:
        self.actions[action.key].misses += 1
        for control in filter(None, map(self.controls.get, action.controls[-1:])):
            control.why_not = control.why_not or why
