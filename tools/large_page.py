"""Times the judging of runs whose subject appends more and more paragraphs. The time should grow linearly.

Usage: python -m tools.large_page
"""

import json
import tempfile
import time
from pathlib import Path

import compatctl

ENTRY = """const paragraph = (_, n) => Object.assign(document.createElement("p"), {textContent: n});
const append = () => document.querySelector("main").append(...Array.from({length: %d}, paragraph));
addEventListener("click", append, {once: true});"""


def main() -> None:
    for paragraphs in (1000, 5000, 15000):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "init.js").write_text(ENTRY % paragraphs)
            (folder / "subject.yaml").write_text(json.dumps({"name": "large", "entry": "init.js"}))
            compatctl.run(
                subject=folder, out=folder / "run", apps=["plain-html"], layers=["fetch"], scenarios=["f"], seeds=1
            )
            started = time.process_time()
            summary = compatctl.open_run(folder / "run")
            seconds, trials = (
                time.process_time() - started,
                len((folder / "run/trials.jsonl").read_bytes().splitlines()),
            )
            print(f"{paragraphs:,} paragraphs: {summary.verdict}, {seconds:.1f} s of CPU to judge {trials} records")


if __name__ == "__main__":
    main()
