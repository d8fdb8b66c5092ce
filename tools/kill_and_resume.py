"""Kills a run at random moments, resumes it each time, and compares the end with an undisturbed run.

python -m tools.kill_and_resume --kills 20 --out /tmp/kills -- --preset smoke --seeds 5
"""

import argparse
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

CLEAN_UP_S = 30
STOP_WITHIN_S = 5
SIGNALS = (signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT)
SHARE_DURING_START = 0.2
NPM_CACHE = "node-compile-cache"
"""npm keeps this in TMPDIR for all its uses on the machine."""


def until(condition: Callable[[], object], timeout_s: float) -> bool:
    deadline = time.monotonic() + timeout_s
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def processes_using(temporary: Path) -> list[psutil.Process]:
    """Those that descend from a command whose TMPDIR this was, even after their parents have died."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if any(str(temporary) in text for text in (process.environ().get("TMPDIR", ""), *process.cmdline())):
                found.append(process)
    return found


def leftovers(temporary: Path) -> list[str]:
    """What is still there once everything has had time to end."""

    def listed() -> list[str]:
        return [*map(str, processes_using(temporary)), *(set(os.listdir(temporary)) - {NPM_CACHE})]

    return [] if until(lambda: not listed(), CLEAN_UP_S) else listed()


def whole_lines(folder: Path) -> bytes:
    journal = folder / "trials.jsonl"
    text = journal.read_bytes() if journal.exists() else b""
    return text[: text.rfind(b"\n") + 1]


def attempts(folder: Path) -> Counter[tuple[str, str, int]]:
    records = map(json.loads, whole_lines(folder).splitlines())
    return Counter((r["group"], r["id"], r.get("attempt", 1)) for r in records if r["kind"] == "trial")


def cells(folder: Path) -> dict[str, Any]:
    summary = json.loads((folder / "summary.json").read_text())
    boot = {f"{check['app']}/{check['check']}": check["verdict"] for check in summary["boot"]}
    return boot | {cell["id"]: (cell["verdict"], cell["differences"]) for cell in summary["cells"]}


def disagreements(expected: Path, found: Path) -> list[str]:
    ours, theirs, made = cells(expected), cells(found), attempts(found)
    return [
        *(f"{c}: {ours.get(c)} became {theirs.get(c)}" for c in sorted(ours | theirs) if ours.get(c) != theirs.get(c)),
        *(f"{trial} was recorded {times} times" for trial, times in made.items() if times > 1),
        *(f"{trial} was lost" for trial in attempts(expected) if trial[2] == 1 and trial not in made),
    ]


def start(flags: Sequence[object], out: Path, temporary: Path) -> "subprocess.Popen[bytes]":
    """Its output goes to OUT.log."""
    with out.with_suffix(".log").open("ab") as log:
        return subprocess.Popen(
            [sys.executable, "-m", "compatctl", "run", "--out", out, *map(str, flags)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=os.environ | {"TMPDIR": str(temporary), "COLUMNS": "200"},
        )


def kill_and_resume(flags: Sequence[object], undisturbed: Path, out: Path, kills: int, seed: int) -> list[str]:
    """What went wrong. A moment is a number of records and then a delay, so that it falls inside the run."""
    chance, problems, kept = random.Random(seed), [], b""
    records = whole_lines(undisturbed).count(b"\n")
    with tempfile.TemporaryDirectory(prefix="kills-") as name:
        for number, moment in enumerate(sorted(chance.randrange(1, int(records * 0.9)) for _ in range(kills)), 1):
            with start([*flags, "--resume"], out, Path(name)) as run:
                problems += [f"kill {number}: {problem}" for problem in _kill(run, out, moment, chance)]
            problems += [f"kill {number} left {left}" for left in leftovers(Path(name))]
            if not whole_lines(out).startswith(kept):
                problems.append(f"kill {number}: earlier records were changed")
            kept = whole_lines(out)
        if (code := start([*flags, "--resume"], out, Path(name)).wait()) not in (0, 1, 3):
            return [*problems, f"the last resume exited with {code}; see {out.with_suffix('.log')}"]
        problems += [f"the last resume left {left}" for left in leftovers(Path(name))]
    if not whole_lines(out).startswith(kept):
        problems.append("the last resume changed earlier records")
    return problems + disagreements(undisturbed, out)


def _kill(run: "subprocess.Popen[bytes]", out: Path, moment: int, chance: random.Random) -> list[str]:
    sent, delay_s = chance.choice(SIGNALS), chance.uniform(0, 0.3)
    if chance.random() < SHARE_DURING_START:
        sent, delay_s = signal.SIGKILL, chance.uniform(0, 2)
    else:
        wanted = max(moment, whole_lines(out).count(b"\n") + 1)
        until(lambda: run.poll() is not None or whole_lines(out).count(b"\n") >= wanted, float("inf"))
    time.sleep(delay_s)
    if run.poll() is not None:
        return [f"the run had ended with {run.returncode}; give it more trials or fewer kills"]
    run.send_signal(sent)
    sent_at, code = time.monotonic(), run.wait()
    seconds, recorded = time.monotonic() - sent_at, attempts(out).total()
    print(f"{sent.name} after {recorded} trials: exit {code} in {seconds:.1f} s", flush=True)
    if sent != signal.SIGKILL and (code != 128 + sent or seconds > STOP_WITHIN_S):
        return [f"{sent.name} gave exit {code} after {seconds:.1f} s"]
    return []


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1, help="of the moments and the signals")
    parser.add_argument("--out", type=Path, required=True, help="a new folder for both runs and their logs")
    parser.add_argument("flags", nargs="+", help="those of `compatctl run`, after --")
    given = parser.parse_args()
    if given.out.exists():
        parser.error(f"{given.out} exists. Name a new folder.")
    given.out.mkdir(parents=True)
    undisturbed = given.out / "undisturbed"
    with tempfile.TemporaryDirectory(prefix="kills-") as name:
        if start(given.flags, undisturbed, Path(name)).wait() not in (0, 1, 3):
            parser.error(f"the undisturbed run did not finish; see {undisturbed}.log")
    problems = kill_and_resume(given.flags, undisturbed, given.out / "killed", given.kills, given.seed)
    same = f"{len(cells(undisturbed))} cells and boot checks are the same; nothing lost, doubled or left."
    print("\n".join(problems) or f"After {given.kills} kills: {same}")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
