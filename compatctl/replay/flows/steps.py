"""A flow's steps as Playwright's own calls."""

import json
from collections.abc import Sequence

from compatctl.definitions.step import Locator, Step, Where
from compatctl.replay.flows.elements import Placed, tidy
from compatctl.replay.flows.hiding import Hider

UPLOADS = "uploads"
_NAMING_ATTRIBUTES = ("aria-label", "placeholder", "title", "alt", "value")


class StepWriter:
    def __init__(self, hider: Hider, origin: str, seen: Sequence[Placed]) -> None:
        """`seen` is what the page held before and after the step."""
        self._js, self._origin = hider.literal, origin
        names = (each.element.attributes.get(name, "") for each in seen for name in _NAMING_ATTRIBUTES)
        self._spellings = {tidy(text).lower(): tidy(text) for text in (*names, *(each.text for each in seen))}

    def lines(self, step: Step) -> list[str]:
        return [f"await {call};" for call in self._calls(step)]

    def _calls(self, step: Step) -> list[str]:
        js = self._js
        if step.click is not None:
            return [self._with_mouse(step.click, "click")] * step.times
        if step.double_click is not None:
            return [self._with_mouse(step.double_click, "dblclick")]
        if step.right_click is not None:
            return [self._with_mouse(step.right_click, "click", 'button: "right"')]
        if step.hover is not None:
            return [self._with_mouse(step.hover, "hover")]
        if step.wheel is not None:
            aim = self._with_mouse(step.over, "hover") if step.over else "page.mouse.move(...middleOf(page))"
            return [aim, f"page.mouse.wheel(0, {step.wheel})"]
        if step.drag is not None and step.to is not None:
            options = [*self._position(step.drag, "sourcePosition"), *self._position(step.to, "targetPosition")]
            return [f"{self._found(step.drag)}.dragTo({self._found(step.to)}, {_object([*options, 'steps: 4'])})"]
        if step.type is not None:
            click = [] if step.into is None else [self._with_mouse(step.into, "click")]
            clear = ['page.keyboard.press("ControlOrMeta+a")'] if step.clear else []
            return [*click, *clear, *[f"page.keyboard.type({js(step.type)})"] * step.times]
        if step.select is not None and step.into is not None:
            return [f"{self._found(step.into)}.selectOption({js(step.select)})"]
        if step.upload is not None and step.into is not None:
            file = json.dumps(f"{UPLOADS}/{step.upload}")
            return [f"{self._found(step.into, may_be_hidden=True)}.setInputFiles(beside({file}))"]
        if step.press is not None:
            return [f"page.keyboard.press({js(step.press)})"] * step.times
        if step.wait_for is not None:
            return [f"expect({self._found(step.wait_for)}).toBeVisible()"]
        if step.goto is not None:
            return [f"page.goto({js(self._origin + step.goto)})"]
        others = {
            "reload": "page.reload()",
            "back": "page.goBack()",
            "offline": f"app.setOffline({json.dumps(step.offline)})",
            "wait": f"page.waitForTimeout({step.wait})",
        }
        return [others[step.action]] if step.action in others else []

    def _with_mouse(self, where: Where, method: str, *options: str) -> str:
        return f"{self._found(where)}.{method}({_object([*options, *self._position(where, 'position')])})"

    def _position(self, where: Where, option: str) -> list[str]:
        if isinstance(where, str) or where.at is None:
            return []
        return [f"{option}: await pointIn({self._found(where)}, {where.at[0]}, {where.at[1]})"]

    def _found(self, where: Where, *, may_be_hidden: bool = False) -> str:
        locator = Locator.model_construct(css=where) if isinstance(where, str) else where
        visible = "" if may_be_hidden or locator.role else ".filter({ visible: true })"
        return f"{self._all(locator)}{visible}{'.first()' if locator.nth == 1 else f'.nth({locator.nth - 1})'}"

    def _all(self, locator: Locator) -> str:
        if locator.css:
            return f"page.locator({self._js(locator.css)})"
        # A flow's text matches in any letter case, and in part only where nothing matches it whole.
        words = locator.name or locator.label or locator.text or ""
        whole = self._spellings.get(tidy(words).lower())
        text, exact = self._js(whole or words), ["exact: true"] if whole else []
        if locator.role:
            options = f", {_object([f'name: {text}', *exact])}" if words else ""
            return f"page.getByRole({json.dumps(locator.role)}{options})"
        given = ", ".join(filter(None, (text, _object(exact))))
        return (
            f"page.getByLabel({given}).or(page.getByPlaceholder({given}))"
            if locator.label
            else f"page.getByText({given})"
        )


def _object(fields: Sequence[str]) -> str:
    return f"{{ {', '.join(fields)} }}" if fields else ""
