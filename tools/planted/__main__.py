"""Plants two or three independent faults in each of many subjects, and counts those that get as many causes."""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random

import compatctl

FAULTS = Path(__file__).with_name("faults.js")
CHANCE_OF_A_SIBLING = 0.6
"""That a second fault is in the first one's member, where that has another."""


def drawn(random: Random) -> list[str]:
    names = re.findall(r'^  "(\w+ \w+)":', FAULTS.read_text(), re.MULTILINE)
    chosen = [random.choice(names)]
    siblings = [each for each in names if each.split()[0] == chosen[0].split()[0] and each != chosen[0]]
    if siblings and random.random() < CHANCE_OF_A_SIBLING:
        chosen.append(random.choice(siblings))
    rest = [each for each in names if each not in chosen]
    return chosen + random.sample(rest, random.choice((2, 3)) - len(chosen))


def titles_for(faults: list[str], folder: Path) -> list[str]:
    folder.mkdir(parents=True)
    shutil.copy(FAULTS, folder)
    entry = folder / "init.js"
    planting = f"for (const name of {json.dumps(faults)}) FAULTS[name]();"
    entry.write_text(f'import {{ FAULTS }} from "./faults.js";\n{planting}\n')
    summary = compatctl.run(
        subject=entry,
        apps=["plain-html"],
        layers=["fetch"],
        scenarios=["generated"],
        seeds=1,
        workers=1,
        out=folder / "run",
    )
    return [cause.title for cause in summary.causes]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=1, help="the first subject's seed")
    parser.add_argument("--subjects", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=4, help="subjects at once; their trials mostly wait")
    parser.add_argument("--out", type=Path, default=Path(tempfile.gettempdir(), f"planted-{os.getpid()}"))
    given, right = parser.parse_args(), 0
    os.environ["COMPATCTL_BOOT_CHECKS"] = "off"
    seeds = range(given.first, given.first + given.subjects)
    planted = [drawn(Random(seed)) for seed in seeds]
    with ProcessPoolExecutor(given.jobs) as pool:
        judged = pool.map(titles_for, planted, (given.out / str(seed) for seed in seeds))
        for seed, faults, titles in zip(seeds, planted, judged, strict=True):
            right += len(titles) == len(faults)
            print(seed, "right" if len(titles) == len(faults) else "WRONG", faults, titles, flush=True)
    print(f"{right} of {given.subjects} subjects got one cause for each fault.")
    return int(right < 0.9 * given.subjects)


if __name__ == "__main__":
    sys.exit(main())
