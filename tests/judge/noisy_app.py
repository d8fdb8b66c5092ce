"""Judges flows of simulated real apps, whose requests, storage, timing and content all vary at once.

python -m tests.judge.noisy_app HARMLESS HARMFUL [FIRST_SEED]
"""

import json
import sys
from collections import Counter
from functools import cache
from random import Random

from compatctl.plan.trials import all_groups
from compatctl.records.trial import PageError
from tests.judge.made import BOOM, called, changed, node, played, real_plan, visit

HARMS = (
    *("blank screen", "lost row", "wrong total", "no width", "missed step", "new error", "freeze"),
    *("lost write", "doubled write", "emptied write", "swapped writes", "lost read", "reads 20 times"),
    *("time is 0", "token is undefined", "wiped store"),
)
TIPS = ("Press ? for shortcuts", "You can drag a row", "Try the dark theme", "Invite your team", "Notes can be pinned")
ODDS = (0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97)
"""How often a thing that comes and goes is there. The rare ones are the hardest, since few controls show them."""
NOW_MS = 1_790_000_000_000


class App:
    """The seed draws the flow and how often each thing varies. Each visit then draws by itself, on either side."""

    def __init__(self, seed):
        draw = self.draw = Random(seed)
        self.steps, self.clock = draw.randint(3, 6), draw.choice(("virtual", "real"))
        self.saves_at, self.harmed_at = draw.randint(1, self.steps), draw.randint(1, self.steps)
        self.prefetches = [(draw.randint(0, self.steps), draw.choice(ODDS)) for _ in range(draw.choice((1, 3, 10, 10)))]
        self.odds = {name: draw.choice(ODDS) for name in ("toast", "cache", "beacon", "ago")}
        self.odds |= {name: draw.choice((0, 0.03, 0.1)) for name in ("spinner", "retry", "logged", "late")}
        self.odds |= {"spike": 0.02, "slip": 0.02 if self.clock == "real" else 0, "flake": 0.01}

    def happens(self, name):
        return self.draw.random() < self.odds[name]

    def visit(self, harm=None):
        every = range(self.steps + 1)
        now, token = NOW_MS + self.draw.randrange(10**6), f"{self.draw.getrandbits(128):032x}"
        tip, is_cached = self.draw.choice(TIPS), self.happens("cache")
        errors = [PageError(kind="console", message="ResizeObserver loop completed")] if self.happens("logged") else []
        trial = visit(
            *(self._screen(at, tip, harm if at == self.harmed_at else None) for at in every),
            calls=sorted(self._calls(now, token, harm), key=lambda each: each.step),
            stored=[self._stored(at, now, token, is_cached, harm) for at in every],
            cpu_ms=[self._cpu_ms(harm if at == self.harmed_at else None) for at in every],
            errors=(*errors, BOOM) if harm == "new error" else tuple(errors),
            clock=self.clock,
            slip_ms=90 if self.happens("slip") else 0,
        )
        if harm == "missed step" or self.happens("flake"):
            at = self.harmed_at if harm == "missed step" else self.draw.randint(1, self.steps)
            cut = {"steps": trial.steps[: at + 1], "other_calls": tuple(e for e in trial.other_calls if e.step < at)}
            return changed(trial, ending="missed-step", detail=f"#step-{at} matches no element", **cut)
        return trial

    def _screen(self, at, tip, harm):
        def part(name, *children, **fields):
            attributes = {"class": name} | fields.pop("attributes", {})
            return node("div", *children, attributes=attributes, **{"box": (0, 0, 600, 20)} | fields)

        if harm == "blank screen":
            return node("main")
        notes = [f"Note {nth} of page {at}" for nth in range(1 if harm == "lost row" else 0, 4)]
        rows = [node("li", each, box=(0, 20 * nth, 600, 20)) for nth, each in enumerate(notes)]
        passing = [part("toast", "Saved")] if at == self.saves_at and self.happens("toast") else []
        passing += [part("spinner", "Loading")] if self.happens("spinner") else []
        return node(
            "main",
            node("h1", f"Page {at}"),
            *passing,
            node("ul", *rows, box=(0, 40 + 20 * len(passing), 0 if harm == "no width" else 600, 80)),
            part("total", "Total 0.00" if harm == "wrong total" else f"Total {at + 11}.50"),
            part("ago", "Edited 1 second ago" if self.happens("ago") else "Edited just now"),
            part("took", f"Found in {self.draw.randint(4, 130)} ms"),
            part("progress", attributes={"style": f"width: {self.draw.randint(90, 100)}%"}),
            part("tip", tip, attributes={"id": f"tip-{self.draw.getrandbits(24):06x}"}),
        )

    def _calls(self, now, token, harm):
        signed = {"headers": {"authorization": f"Bearer {'undefined' if harm == 'token is undefined' else token}"}}
        reads = [called(f"GET /api/pages/{at}", at, **signed) for at in range(self.steps + 1)]
        if harm == "lost read":
            del reads[self.harmed_at]
        reads += [each for each in reads if self.happens("retry")]
        reads = [changed(each, step=each.step + 1) if self.happens("late") else each for each in reads]
        reads += [
            called(f"GET /data/{'abcdefghij'[nth]}.json", at)
            for nth, (at, odds) in enumerate(self.prefetches)
            if self.draw.random() < odds
        ]
        self.draw.shuffle(reads)
        bodies = [{"text": text, "at": 0 if harm == "time is 0" else now} for text in ("first", "second")]
        bodies = {
            "lost write": bodies[1:],
            "doubled write": [*bodies, bodies[1]],
            "emptied write": [bodies[0], {}],
            "swapped writes": bodies[::-1],
        }.get(harm, bodies)
        writes = [called("PUT /api/notes/1", self.saves_at, body, **signed) for body in bodies]
        beats = [
            called("POST /api/heartbeat", self.draw.randint(1, self.steps)) for _ in range(self.draw.randint(1, 4))
        ]
        usage = {"events": self.draw.randint(1, 9), "session": token}
        beacons = [called("POST /api/usage", self.steps, usage)] if self.happens("beacon") else []
        return [*reads * (20 if harm == "reads 20 times" else 1), *writes, *beats, *beacons]

    def _stored(self, at, now, token, is_cached, harm):
        state = {"page": at, "seen": now + 900 * at, "session": token, "renders": self.draw.randint(3, 6)}
        own = {"state": "{}" if harm == "wiped store" and at >= self.harmed_at else json.dumps(state), "theme": "dark"}
        return own | ({"cache": '["a","b"]'} if is_cached else {})

    def _cpu_ms(self, harm):
        usual = 30 * self.draw.lognormvariate(0, 0.5) + (400 if self.happens("spike") else 0)
        return round(usual) + (1500 if harm == "freeze" else 0)


@cache
def _planned(steps, clock):
    plan = real_plan(steps, clock=clock)
    return plan, all_groups(plan)[0]


def judged(seed, harm=None):
    """The flow's resolution, and how many trials it took."""
    app = App(f"{seed} {harm}")
    judge = played(*_planned(app.steps, app.clock), lambda trial, _: app.visit(None if trial.is_control else harm))
    return judge.resolution(judge.comparisons[0]), len(judge.records)


def verdicts(seeds, harms=(None,)):
    return Counter(judged(seed, harms[seed % len(harms)])[0].verdict for seed in seeds)


def _report(name, seeds, harms, expected):
    counts, odd, trials = Counter(), Counter(), 0
    for seed in seeds:
        resolution, made = judged(seed, harm := harms[seed % len(harms)])
        counts[resolution.verdict] += 1
        trials += made
        if resolution.verdict != expected:
            odd[harm or "", resolution.verdict, resolution.reason, *sorted(resolution.names)] += 1
    print(f"{len(seeds)} {name} flows: {dict(counts)}, {trials / max(1, len(seeds)):.1f} trials each")
    for what, times in odd.most_common():
        print(f"{times:6}", *what)


if __name__ == "__main__":
    harmless, harmful, first = (*map(int, sys.argv[1:]), 0)[:3]
    _report("harmless", range(first, first + harmless), (None,), "pass")
    _report("harmful", range(first, first + harmful), HARMS, "fail")
