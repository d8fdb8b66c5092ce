"""A one-page app of the test's own, and the run of one scenario on it."""

import json

from tests.support import run, write_files, write_subject

PAGE = """<!doctype html><link rel="icon" href="data:,">
<main id="app"><button>Go</button><input><ul></ul></main>
<script type="module">
const show = (text) =>
  document.querySelector("ul").append(Object.assign(document.createElement("li"), {textContent: text}));
const onClick = (handler) => document.querySelector("button").addEventListener("click", handler);
const ask = (name, init) => fetch(`/api/${name}`, init).then((answer) => answer.json());
%s
document.querySelector("main").dataset.ready = "";
</script>"""


def run_page(folder, script, *flags, routes=None, steps=({"click": "button"},), files=None, entry="", **subject):
    scenario = {
        "apps": ["page"],
        "routes": routes or {"any": {"request": "GET /api/{name}", "reply": "{name}", "latency": [40, 40]}},
        "steps": steps,
        "screen": {"shown": "li"},
    }
    app = {"static": ".", "entry": "index.html", "root": "#app", "ready": "[data-ready]"}
    write_files(
        folder,
        {
            "matrix.yaml": "apps: [page]\nseeds: 1\n",
            "apps/page/app.yaml": json.dumps(app),
            "apps/page/index.html": PAGE % script,
            "scenarios/only.yaml": json.dumps(scenario),
        }
        | {f"apps/page/{name}": text for name, text in (files or {}).items()},
    )
    subject_file = write_subject(folder / "subject", entry, **subject)
    return run(folder / "out", "--matrix", folder / "matrix.yaml", "--subject", subject_file, *flags)


def trial(ran, mode, seed=1):
    return [record for record in ran.trials if record["id"] == f"page/default/only/{mode}/{seed}"][-1]


def events(record, *kinds):
    return [(event["at_ms"], event["what"]) for event in record["schedule"] if event["kind"] in kinds]
