"""The secrets that a scenario's own file holds."""

from typing import Any

from compatctl.definitions.scenario import Scenario
from compatctl.definitions.step import as_data
from compatctl.masking.masker import MASK, Masker, unmasked
from compatctl.masking.names import names_a_secret
from compatctl.values import hash_value


def salt_of(scenario: Scenario) -> str:
    """The same in each shard and run, so that their masks can be compared. No secret is part of it."""
    return hash_value([scenario.title, scenario.view, scenario.apps, [as_data(step.into) for step in scenario.steps]])


def typed_texts(scenario: Scenario) -> set[str]:
    return {line for step in scenario.steps for line in (step.type or "").splitlines()}


def declared_secrets(scenario: Scenario) -> set[str]:
    """Those that the names in it give away."""
    masker, field = Masker(salt_of(scenario)), ""
    _mask_data(scenario.model_dump(mode="json", include={"url", "state", "routes", "oracle"}), masker)
    for step in scenario.steps:
        field = str(step.into or step.click or "") or (field if step.press is None else "")
        if step.type and names_a_secret(field):
            masker.found.update(step.type.splitlines())
    return masker.found


def masked_scenario(scenario: Scenario) -> tuple[Scenario, dict[str, str]]:
    """Also gives each mask's original. All that is typed is masked, since only a page can tell what is a password."""
    masker = Masker(salt_of(scenario), declared_secrets(scenario) | typed_texts(scenario))
    data = _mask_data(scenario.model_dump(mode="json"), masker)
    for step in data["steps"]:
        step["type"] = step["type"] and masker.whole(step["type"])
    return Scenario.model_validate(data), masker.originals


def unmasked_scenario(scenario: Scenario, originals: dict[str, str]) -> Scenario:
    return Scenario.model_validate(unmasked(scenario.model_dump(mode="json"), originals))


def has_masks(scenario: Scenario) -> bool:
    return bool(MASK.search(scenario.model_dump_json()))


def _mask_data(data: dict[str, Any], masker: Masker) -> dict[str, Any]:
    if data["url"]:
        path, mark, query = data["url"].partition("?")
        data["url"] = path + mark + masker.text(query)
    data["state"] = masker.json(data["state"])
    for route in data["routes"].values():
        route["reply"] = masker.json(route["reply"])
        for case in route["cases"]:
            case["args"], case["reply"] = masker.json(case["args"]), masker.json(case["reply"])
        if route["race"]:
            route["race"]["calls"] = masker.json(route["race"]["calls"])
    data["oracle"] = masker.json(data["oracle"])
    return data
