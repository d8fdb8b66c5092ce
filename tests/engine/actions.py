"""Runs a workflow's jobs here, one after the other, each in a folder of its own.

Scripts, conditions, outputs and artifacts work as on GitHub. Checking out copies a given folder, caches are always
empty, and setting up does nothing, since compatctl is installed.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from glob import glob
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
SHELLS = {"bash": ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c"], "python": [sys.executable, "-c"]}
SETTING_UP = ("./.github/actions/setup", "actions/cache/restore", "actions/cache/save")
_TOKEN = re.compile(r"'[^']*'|[A-Za-z_][\w.-]*\(?|&&|\|\||!(?!=)")
_OPERATORS = {"&&": " and ", "||": " or ", "!": " not "}


def evaluate(expression, context, folder=None):
    def look_up(path):
        found = context
        for name in path.split("."):
            found = found.get(name, "") if isinstance(found, dict) else ""
        return found

    def in_python(token):
        word = token[0]
        return word if word[0] == "'" or word[-1] == "(" else _OPERATORS.get(word) or f"look_up({word!r})"

    functions = {
        "look_up": look_up,
        "always": lambda: True,
        "cancelled": lambda: False,
        "format": str.format,
        "fromJSON": json.loads,
        "join": lambda items, separator: separator.join(items),
        "hashFiles": lambda name: "hash" if (folder / name).is_file() else "",
    }
    return eval(_TOKEN.sub(in_python, expression).strip(), functions)


def as_text(value):
    return json.dumps(value) if isinstance(value, bool) else str(value)


def filled(value, context):
    if isinstance(value, dict):
        return {name: filled(each, context) for name, each in value.items()}
    if not isinstance(value, str):
        return value
    if whole := re.fullmatch(r"\$\{\{((?:(?!\}\}).)*)\}\}", value):
        return evaluate(whole[1], context)
    return re.sub(r"\$\{\{(.*?)\}\}", lambda found: as_text(evaluate(found[1], context)), value)


def is_due(part, context, folder, *, all_went_well):
    condition = part.get("if", "always()" if all_went_well else "false").removeprefix("${{").removesuffix("}}")
    return (all_went_well or re.search(r"(always|cancelled)\(", condition)) and evaluate(condition, context, folder)


@dataclass
class Actions:
    """One run. Its artifacts are the folders of `place/run_id/artifacts`."""

    place: Path
    run_id: str
    repository: Path
    variables: dict = field(default_factory=dict)
    steps: list = field(default_factory=list)
    """Each that ran, as its name, its exit code and its output."""

    def artifact(self, name, run_id=None):
        return self.place / (run_id or self.run_id) / "artifacts" / name

    @property
    def log(self):
        return "\n".join(f"--- {name}: exit {code}\n{output}" for name, code, output in self.steps)

    def run(self, file, given):
        """The result and the outputs of a workflow that is called with these inputs."""
        workflow = yaml.safe_load((ROOT / file).read_text())
        call = workflow[True]["workflow_call"]  # YAML reads `on` as true.
        assert given.keys() <= call["inputs"].keys()
        inputs = {name: each.get("default", "") for name, each in call["inputs"].items()} | given
        shared, jobs = {"inputs": inputs, "github": {"run_id": self.run_id}}, {}
        shared["env"] = filled(workflow.get("env", {}), shared)
        for name, job in workflow["jobs"].items():
            needs = {each: jobs[each] for each in yaml_list(job.get("needs", []))}
            context = shared | {"needs": needs}
            if not is_due(job, context, None, all_went_well=all(e["result"] == "success" for e in needs.values())):
                jobs[name] = {"result": "skipped"}
            elif "uses" in job:
                jobs[name] = self.run(job["uses"], filled(job["with"], context))
            else:
                matrix = filled(job.get("strategy", {}).get("matrix", {"": [""]}), context)
                [(key, values)] = matrix.items()
                ran = [self._job(name, job, context | {"matrix": {key: value}}) for value in values]
                jobs[name] = min(ran, key=lambda each: each["result"] == "success")
        outputs = {name: filled(each["value"], {"jobs": jobs}) for name, each in call.get("outputs", {}).items()}
        return {
            "result": "failure" if "failure" in (e["result"] for e in jobs.values()) else "success",
            "outputs": outputs,
        }

    def _job(self, name, job, context):
        folder = self.place / self.run_id / f"{len(self.steps)}-{name}"
        folder.mkdir(parents=True, exist_ok=True)
        context, has_failed = context | {"steps": {}}, False
        for step in job["steps"]:
            if not is_due(step, context, folder, all_went_well=not has_failed):
                continue
            outputs = folder.with_suffix(".outputs")
            outputs.write_text("")
            code, output = self._step(step, context, folder, outputs)
            self.steps.append((step.get("name") or step.get("uses", "run"), code, output))
            has_failed |= code != 0
            told = dict(line.split("=", 1) for line in outputs.read_text().splitlines())
            context["steps"][step.get("id")] = {"outputs": told, "outcome": "failure" if code else "success"}
        return {"result": "failure" if has_failed else "success", "outputs": filled(job.get("outputs", {}), context)}

    def _step(self, step, context, folder, outputs):
        if "uses" in step:
            actions = {
                "actions/checkout": lambda *_: shutil.copytree(self.repository, folder, dirs_exist_ok=True) and None,
                "actions/upload-artifact": self._upload,
                "actions/download-artifact": self._download,
                **dict.fromkeys(SETTING_UP, lambda *_: None),
            }
            problem = actions[step["uses"].partition("@")[0]](filled(step.get("with", {}), context), folder)
            return int(bool(problem)), problem or ""
        own = {name: as_text(value) for name, value in (context["env"] | filled(step.get("env", {}), context)).items()}
        runner = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "GITHUB_OUTPUT": str(outputs),
            "GITHUB_STEP_SUMMARY": str(folder.with_suffix(".md")),
            "COLUMNS": "200",
        }
        command, env = [*SHELLS[step.get("shell", "bash")], step["run"]], os.environ | self.variables | runner | own
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=1800)
        return done.returncode, done.stdout + done.stderr

    def _upload(self, settings, folder):
        paths = settings["path"].split()
        wanted = [folder / each for each in paths if each[0] != "!"]
        left_out = {found for each in paths if each[0] == "!" for found in folder.glob(each[1:])}
        files = {file for each in wanted for file in (each, *each.rglob("*")) if file.is_file()} - left_out
        root, target = Path(os.path.commonpath(wanted)), self.artifact(settings["name"])
        shutil.rmtree(target, ignore_errors=True)
        for file in files:
            copy = target / file.relative_to(root.parent if root.is_file() else root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)  # Without its mode, as there.

    def _download(self, settings, folder):
        assert "name" in settings or settings["merge-multiple"]
        found = glob(str(self.artifact(settings.get("name") or settings["pattern"], settings.get("run-id"))))
        for artifact in found:
            shutil.copytree(artifact, folder / settings.get("path", "."), dirs_exist_ok=True)
        return f"There is no artifact {settings['name']}." if "name" in settings and not found else None


def yaml_list(given):
    return [given] if isinstance(given, str) else given
