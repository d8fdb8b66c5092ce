"""Flow files, read as scenarios and written from the crawl's."""

import re
from collections.abc import Container
from itertools import count
from pathlib import Path

import yaml

from compatctl.definitions.catalog import YAML_SUFFIXES, ScenarioSource, read_uploads
from compatctl.definitions.flow import Flow
from compatctl.definitions.scenario import Scenario
from compatctl.definitions.yaml_file import read_document, validate
from compatctl.errors import UsageError
from compatctl.plan.target import APP_NAME

FLOWS_FOLDER = "flows"
_LONGEST_NAME = 50


def as_scenario(flow: Flow, page: str) -> Scenario:
    return Scenario(title=flow.title, apps=(APP_NAME,), url=flow.url or page, clock=flow.clock, steps=flow.steps)


def flow_name(words: str, taken: Container[str]) -> str:
    name = re.sub(r"[^a-z0-9]+", "-", words.lower()).strip("-")[:_LONGEST_NAME].rstrip("-") or "flow"
    return next(each for nth in count(1) if (each := name + f"-{nth}" * (nth > 1)) not in taken)


def flow_files(given: str) -> list[Path]:
    path = Path(given).expanduser()
    files = sorted(each for each in path.iterdir() if each.suffix.lower() in YAML_SUFFIXES) if path.is_dir() else [path]
    if not files:
        raise UsageError(f"--flow: {given} holds no .yaml file. Name a flow file, or a folder of them.")
    return files


def read_flow(file: Path, page: str) -> ScenarioSource:
    document = read_document(file)
    scenario = as_scenario(validate(document, Flow), page)
    return ScenarioSource(scenario, read_uploads(scenario, document), is_own=True)


def flow_text(scenario: Scenario) -> str:
    def dumped(value: object, *, in_one_line: bool = False) -> str:
        return yaml.safe_dump(value, sort_keys=False, allow_unicode=True, width=10_000, default_flow_style=in_one_line)

    steps = (dumped(step.model_dump(exclude_defaults=True), in_one_line=True) for step in scenario.steps)
    head = dumped({"title": scenario.title, "url": scenario.url})
    return f"# Edit this, and give it to `compatctl check --flow`.\n{head}steps:\n" + "".join(f"  - {s}" for s in steps)
