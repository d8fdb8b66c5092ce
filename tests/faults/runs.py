"""Small runs on plain-html's fetch layer."""

from tests.support import run

PROMISES = ("transparent", "never-worse")
MOST_RETRIES = 3
_BUSY_MACHINE = ("the harness slipped", "times slower")


def run_plain(out, *words):
    """Pairs that the machine was too busy to time get more attempts. Nothing that the trials showed is tried again."""
    ran = run(out, "--apps", "plain-html", "--layers", "fetch", "--seeds", 1, *words)
    for _ in range(MOST_RETRIES):
        if not any(sign in reason for reason in _undecided(ran) for sign in _BUSY_MACHINE):
            break
        ran = run(out, "--retry-inconclusive")
    return ran


def cell_of(ran, scenario, mode):
    return ran.cells[f"plain-html/fetch/{scenario}/{mode}"]


def _undecided(ran):
    cells = [cell["evidence"]["reason"] for cell in ran.cells.values() if cell["verdict"] == "inconclusive"]
    return cells + [check["reason"] for check in ran.boot.values() if check["verdict"] == "inconclusive"]
