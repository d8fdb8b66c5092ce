"""Stores what a released compatctl wrote, for the tests that every later release must pass.

python tests/release/make_fixtures.py CHECKOUT format-N     CHECKOUT is the release, after `make setup`
"""

import json
import os
import signal
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

PLAIN = "--apps plain-html --layers fetch --seeds 1"
DOUBLE = "--subject double/subject.yaml"
COMMANDS = {
    "passing": "run --apps plain-html,react-vite --layers fetch,state --scenarios a,f --seeds 1",
    "failing": f"run {DOUBLE} {PLAIN} --scenarios c,f",
    "excused": f"run {DOUBLE} {PLAIN} --scenarios f --known known.yaml",
    "checks": f"run --subject noisy/subject.yaml {PLAIN} --scenarios calls",
    "planned": f"plan {DOUBLE} {PLAIN} --scenarios c,f,h",
    "shard-1": "run --plan planned --shard 1/2",
    "shard-2": "run --plan planned --shard 2/2",
    "interrupted": "run --apps plain-html --layers fetch --scenarios c,f --seeds 2 --workers 1",
    "cost": f"measure cost {DOUBLE} --apps plain-html --repeats 3",
    "visual": f"measure visual {DOUBLE} --apps plain-html --scenarios c",
    "flows": "measure flows --apps plain-html",
}
FILES = {
    "double/subject.yaml": "name: double\nentry: init.js\n",
    "double/init.js": """const send = fetch;
globalThis.fetch = (input, init) => {
  if (init?.method === "POST") send(input, init).then((answer) => answer.text());
  return send(input, init);
};
""",
    "noisy/subject.yaml": "name: noisy\nentry: init.js\n",
    "noisy/init.js": """const send = fetch;
globalThis.fetch = (input, init) => send(input, init?.headers ? { ...init, headers: {} } : init);
""",
    "known.yaml": "known:\n"
    + "".join(
        f"  - {{cells: '*', difference: '{name}', reason: Accepted.}}\n"
        for name in ("dom:counter", "server:counter", "request:increment")
    ),
}
LIST_FLAGS = """
import json, typer
from compatctl.cli.main import app
def walk(name, command):
    yield name, sorted(flag for each in command.params for flag in each.opts + each.secondary_opts if flag[0] == "-")
    for inner, child in getattr(command, "commands", {}).items():
        yield from walk(f"{name} {inner}".strip(), child)
print(json.dumps(dict(walk("", typer.main.get_command(app))), indent=1))
"""


def make(python, folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    codes = {}
    for name, words in COMMANDS.items():
        command = [python, "-m", "compatctl", *words.split(), "--out", name]
        process = subprocess.Popen(command, cwd=folder, env=os.environ | {"COMPATCTL_BUILDER": "local"})
        if name == "interrupted":
            journal = folder / name / "trials.jsonl"
            while not journal.exists() or journal.read_bytes().count(b"\n") < 18:
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
        codes[name] = process.wait()
    (folder / "exit-codes.json").write_text(json.dumps(codes, indent=1))
    (folder / "flags.json").write_bytes(subprocess.check_output([python, "-c", LIST_FLAGS], cwd=folder))


def without_owner(member):
    is_remade = member.name.endswith((".html", ".xml", ".svg", "job-summary.md", ".compatctl-lock"))
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return None if is_remade else member


if __name__ == "__main__":
    checkout, label = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(checkout).resolve() / ".venv/bin/python", Path(scratch))
        with tarfile.open(Path(__file__).with_name(f"{label}.tar.xz"), "w:xz") as archive:
            archive.add(scratch, ".", filter=without_owner)
