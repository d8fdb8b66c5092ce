"""Stores what a released compatctl wrote, for the tests that every later release must pass.

python tests/release/make_fixtures.py CHECKOUT format-N     CHECKOUT is the release, after `make setup`
"""

import json
import os
import shlex
import shutil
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
NOTES = "localhost:8123 --start 'python3 notes/server.py'"
SINCE_FORMAT_2 = {
    "generated": f"run --subject noisy/subject.yaml {PLAIN} --scenarios generated",
    "crawled": f"check {NOTES} {DOUBLE}",
    "signed-in": f"check {NOTES} {DOUBLE} --flow secret-note.yaml",
    "folder": "check site --subject tagging/subject.yaml",
}
ACCEPTED = ("failing", "checks", "generated", "signed-in", "folder")
"""The runs of which `compatctl known` writes a file."""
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
    "tagging/subject.yaml": "name: tagging\nentry: init.js\n",
    "tagging/init.js": 'addEventListener("click", ({ target }) => target.setAttribute("data-seen", ""));\n',
    "site/index.html": """<!doctype html><title>Like</title><button onclick="this.append('+')">Like</button>\n""",
    "secret-note.yaml": "url: /?token=made-up-77\nsteps: [{type: milk, into: {label: A note}}, press: Enter]\n",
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


def make(checkout, folder, label):
    python, is_first = checkout / ".venv/bin/python", label == "format-1"
    if not is_first:
        shutil.copytree(checkout / "examples/notes", folder / "notes")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    codes = {}
    for name, words in (COMMANDS if is_first else COMMANDS | SINCE_FORMAT_2).items():
        command = [python, "-m", "compatctl", *shlex.split(words), "--out", name]
        process = subprocess.Popen(command, cwd=folder, env=os.environ | {"COMPATCTL_BUILDER": "local"})
        if name == "interrupted":
            journal = folder / name / "trials.jsonl"
            while not journal.exists() or journal.read_bytes().count(b"\n") < 18:
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
        codes[name] = process.wait()
    for name in () if is_first else ACCEPTED:
        subprocess.run([python, "-m", "compatctl", "known", name, "--out", f"known-{name}.yaml"], cwd=folder)
    (folder / "exit-codes.json").write_text(json.dumps(codes, indent=1))
    (folder / "flags.json").write_bytes(subprocess.check_output([python, "-c", LIST_FLAGS], cwd=folder))


def without_owner(member):
    is_remade = member.name.endswith((".html", ".xml", ".svg", "job-summary.md", ".compatctl-lock"))
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return None if is_remade else member


if __name__ == "__main__":
    checkout, label = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(checkout).resolve(), Path(scratch), label)
        with tarfile.open(Path(__file__).with_name(f"{label}.tar.xz"), "w:xz") as archive:
            archive.add(scratch, ".", filter=without_owner)
