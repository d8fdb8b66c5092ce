"""Judges cells of a simulated app that ends oddly one time in ten. `python -m tests.judge.flaky_app CELLS SEEDS`"""

import random
import sys
from collections import Counter

from compatctl.judge.results import group_result
from compatctl.judge.summary import cell_of
from compatctl.plan.trials import all_groups
from tests.judge.made import changed, ended, node, plan_for, played, with_child

USUAL = ended("f")
ODD, OTHER = (with_child(USUAL, node("p", test_id=name)) for name in ("a", "b"))
OTHER = changed(OTHER, server={"counter": 4})
SUBJECTS = {"harmless": None, "always odd": ODD, "broken otherwise": OTHER}


def verdicts(subject, cells, seeds):
    chance, plan = random.Random(f"{subject} {seeds}"), plan_for("f", seeds=seeds)
    groups = [group for group in all_groups(plan) if group.kind == "matrix"]

    def outcome(trial, _):
        return (not trial.is_control and SUBJECTS[subject]) or (ODD if chance.random() < 0.1 else USUAL)

    def verdict():
        return cell_of([group_result(each, played(plan, each, outcome)).pairs[0] for each in groups]).verdict

    return Counter(verdict() for _ in range(cells))


if __name__ == "__main__":
    cells, seeds = map(int, sys.argv[1:])
    for name in SUBJECTS:
        print(name, dict(verdicts(name, cells if name == "harmless" else cells // 10, seeds)))
