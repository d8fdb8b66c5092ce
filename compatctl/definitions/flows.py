"""A real app's flows as scenarios, read from their files and written from the crawl's."""

import os
import re
from collections.abc import Container
from itertools import count
from pathlib import Path

import yaml

from compatctl.definitions.check import CheckSettings
from compatctl.definitions.flow import Flow
from compatctl.definitions.scenario import Scenario
from compatctl.definitions.sources import YAML_SUFFIXES, ScenarioSource, read_uploads
from compatctl.definitions.yaml_file import read_document, read_text, validate
from compatctl.errors import UsageError

LOAD, CRAWL, LOGIN = "load", "crawl", "login"
"""Every real app has these. The first has no steps, and the second stands for the flows that the crawl will find."""
_LONGEST_NAME = 50
_VARIABLE = re.compile(r"\$\{(\w+)\}")


def as_scenario(flow: Flow, app: str) -> Scenario:
    return Scenario(title=flow.title, apps=(app,), url=flow.url, clock=flow.clock, window=flow.window, steps=flow.steps)


def flow_name(words: str, taken: Container[str]) -> str:
    name = re.sub(r"[^a-z0-9]+", "-", words.lower()).strip("-")[:_LONGEST_NAME].rstrip("-") or "flow"
    return next(each for nth in count(1) if (each := name if nth == 1 else f"{name}-{nth}") not in taken)


def flows_of(app: str, check: CheckSettings, folder: Path) -> dict[str, ScenarioSource]:
    """Without the tests of a suite, which only Playwright can list."""
    flows = {
        name: ScenarioSource(as_scenario(Flow(title=title, steps=()), app), {}, is_crawled=True)
        for name, title in {LOAD: "Loading the page", CRAWL: "Exploring the app"}.items()
    }
    if check.login and not is_storage_state(file := folder / os.path.expanduser(check.login)):
        flows[LOGIN] = _with_variables(_read_flow(file, app), file)
    for file in (file for given in check.flow for file in _flow_files(folder / os.path.expanduser(given))):
        flows[flow_name(file.stem, {*flows, LOGIN})] = _read_flow(file, app)
    return flows


def is_storage_state(file: Path) -> bool:
    return file.suffix.lower() == ".json" and not re.search(r'^\s*\{\s*"(steps|title|url)"', read_text(file))


def values_from_environment(login: Path) -> list[str]:
    return [os.environ.get(name, "") for name in _VARIABLE.findall(read_text(login))]


def _flow_files(path: Path) -> list[Path]:
    files = sorted(each for each in path.iterdir() if each.suffix.lower() in YAML_SUFFIXES) if path.is_dir() else [path]
    if not files:
        raise UsageError(f"--flow: {path} holds no .yaml file. Name a flow file, or a folder of them.")
    return files


def _read_flow(file: Path, app: str) -> ScenarioSource:
    document = read_document(file)
    flow = validate(document, Flow)
    scenario = as_scenario(flow, app)
    return ScenarioSource(scenario, read_uploads(scenario, document), is_crawled=flow.crawled)


def _with_variables(login: ScenarioSource, file: Path) -> ScenarioSource:
    def value(match: re.Match[str]) -> str:
        if not os.environ.get(match[1]):
            raise UsageError(f"{file}: it names the variable {match[1]}, which is not set. Set it.")
        return os.environ[match[1]]

    def filled(text: str | None) -> str | None:
        return text and _VARIABLE.sub(value, text)

    scenario = login.definition
    steps = tuple(
        step.model_copy(update={"type": filled(step.type), "goto": filled(step.goto)}) for step in scenario.steps
    )
    return ScenarioSource(scenario.model_copy(update={"steps": steps, "url": filled(scenario.url)}), login.files)


def flow_text(scenario: Scenario) -> str:
    """Of a flow that the crawl found."""

    def dumped(value: object, *, in_one_line: bool = False) -> str:
        return yaml.safe_dump(value, sort_keys=False, allow_unicode=True, width=10_000, default_flow_style=in_one_line)

    head = scenario.model_dump(include={"title", "url", "window"}, exclude_none=True) | {"crawled": True}
    steps = (dumped(step.model_dump(mode="json", exclude_defaults=True), in_one_line=True) for step in scenario.steps)
    advice = "# Give this to `compatctl check --flow`. While it says `crawled: true`, its writes are held back.\n"
    return f"{advice}{dumped(head)}steps:\n" + "".join(f"  - {each}" for each in steps)
