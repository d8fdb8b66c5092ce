"""The secrets that the user's own files hold."""

from typing import Any, TypeVar

from compatctl.definitions.app import App
from compatctl.definitions.scenario import Scenario
from compatctl.masking.commands import masked_address, masked_command
from compatctl.masking.masker import MASK, Masker, unmasked
from compatctl.masking.names import names_a_secret
from compatctl.values import hash_value

Defined = TypeVar("Defined", App, Scenario)
MADE_UP_PASSWORD = "Crawl-"
"""Begins the one that the crawl signs up with."""
_WORDS_OF_A_STEP = ("name", "label", "text")


class Numbering(Masker):
    """Its masks tell only the order in which the secrets came, so a plan is the same wherever it is made."""

    def __init__(self, owner: str, secrets: set[str] | None = None) -> None:
        super().__init__(owner, secrets or ())
        self._numbers: dict[str, int] = {}

    def mask_of(self, secret: str, kind: str) -> str:
        number = self._numbers.setdefault(secret, len(self._numbers))
        return f"masked-{kind if kind == 'number' else 'given'}-{hash_value([self._key, number])[:12]}"


def declared_secrets(scenario: Scenario) -> set[str]:
    """Those that the names in it give away."""
    masker, field = Masker(""), ""
    _mask_data(scenario.model_dump(mode="json", include={"url", "state", "routes", "oracle", "steps"}), masker)
    for step in scenario.steps:
        field = str(step.into or step.click or "").rstrip('"') or (field if step.press is None else "")
        if step.type and names_a_secret(field):
            masker.found.update(step.type.splitlines())
    return masker.found


def masked_scenario(name: str, scenario: Scenario) -> tuple[Scenario, dict[str, str]]:
    """Also gives each mask's original. All that is typed is masked, since only a page can tell what is a password."""
    if has_masks(scenario):
        return scenario, {}
    typed = {line for step in scenario.steps for line in (step.type or "").splitlines()}
    masker = Numbering(name, declared_secrets(scenario) | typed)
    data = _mask_data(scenario.model_dump(mode="json"), masker)
    for step in data["steps"]:
        step["type"] = step["type"] and masker.whole(step["type"])
        for where in (each for each in step.values() if isinstance(each, dict)):
            where |= {key: masker.known(where[key]) for key in _WORDS_OF_A_STEP if where[key]}
    return Scenario.model_validate(data), masker.originals


def without_declared_secrets(name: str, scenario: Scenario) -> Scenario:
    """For a file that is to be run again. The crawl's own words stay, but not the secrets of a flow it went on from."""
    masker = Numbering(name, {each for each in declared_secrets(scenario) if not each.startswith(MADE_UP_PASSWORD)})
    data = _mask_data(scenario.model_dump(mode="json"), masker)
    for step in data["steps"]:
        step["type"] = step["type"] and masker.known(step["type"])
    return Scenario.model_validate(data)


def masked_app(name: str, app: App) -> tuple[App, dict[str, str]]:
    if has_masks(app):
        return app, {}
    masker = Numbering(f"app {name}")
    changes: dict[str, Any] = {"env": masker.json(dict(app.env)), "url": masked_address(app.url, masker)}
    changes |= {
        key: masked_command(text, masker) for key in ("install", "build", "start") if (text := getattr(app, key))
    }
    return app.model_copy(update=changes), masker.originals


def unmasked_definition(masked: Defined, originals: dict[str, str]) -> Defined:
    return type(masked).model_validate(unmasked(masked.model_dump(mode="json"), originals))


def has_masks(definition: App | Scenario) -> bool:
    return bool(MASK.search(definition.model_dump_json()))


def _mask_data(data: dict[str, Any], masker: Masker) -> dict[str, Any]:
    data["url"] = data["url"] and masked_address(data["url"], masker)
    for step in data["steps"]:
        step["goto"] = step["goto"] and masked_address(step["goto"], masker)
    data["state"] = masker.json(data["state"])
    for route in data["routes"].values():
        route["reply"] = masker.json(route["reply"])
        for case in route["cases"]:
            case["args"], case["reply"] = masker.json(case["args"]), masker.json(case["reply"])
        if route["race"]:
            route["race"]["calls"] = masker.json(route["race"]["calls"])
    data["oracle"] = masker.json(data["oracle"])
    return data
