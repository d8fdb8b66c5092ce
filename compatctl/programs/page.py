"""Programs about what an app has in its page: elements of every kind, and things with plain names."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import yaml
from pydantic import BaseModel

from compatctl.programs.signatures import table
from compatctl.records.calls import ELEMENT, NAME, ORDINARY, Footprint, Program

MOST_NAMES_OF_A_KIND = 40
WRITTEN = "written"
_LOADED = (
    'await new Promise((done) => ["load", "error"].forEach((type) => element.addEventListener(type, () => done(type))))'
)
_IS_DATA = ("global", "local", "session", "cookie")


class _Recipe(BaseModel, frozen=True, extra="forbid", defer_build=True):
    make: str
    read: str = ""


class _Page(BaseModel, frozen=True, extra="forbid", defer_build=True):
    untried_tags: str
    elements: dict[str, _Recipe]
    written: _Recipe
    plain_words: str
    names: dict[str, _Recipe]


@cache
def _page() -> _Page:
    return _Page.model_validate(yaml.load(Path(__file__).with_suffix(".yaml").read_text("utf-8"), yaml.BaseLoader))


def elements() -> Iterator[Program]:
    """Each one's `call` is the line from which it reads what has become of its element."""
    page = _page()
    tags = {tag for name, tag in table("tags").items() if name.startswith("HTML")} - set(page.untried_tags.split())
    plain = {f"tag-{tag}": _Recipe(make=f'const element = $add("{tag}")') for tag in sorted(tags)}
    for kind, recipe in (plain | page.elements).items():
        read = f"element.outerHTML\nelement.isConnected\n{recipe.read}"
        yield _program(ELEMENT + kind, ORDINARY, recipe.make, read)
    yield _program(f"{ELEMENT}any", WRITTEN, page.written.make, page.written.read).model_copy(
        update={"kind": "unusual"}
    )


def ways_to_add_elements() -> list[str]:
    """For each element in a particular state, a statement that adds it."""
    made = (";\n  ".join(_expanded(each.make).strip().splitlines()) for each in _page().elements.values())
    return [f"try {{\n  {each};\n}} catch {{}}" for each in made]


def clashes(footprint: Footprint, *, is_data: bool) -> Iterator[Program]:
    """An app has its data before the subject starts, and may make its elements at any time."""
    added = (each.name for each in footprint.members if each.change == "added" and is_plain(each.name))
    names = [each.partition(":")[::2] for each in (*footprint.names, *(f"global:{name}" for name in added))]
    for kind, recipe in _page().names.items():
        plain = [name for own, name in names if own == kind]
        for name in plain[:MOST_NAMES_OF_A_KIND] if (kind in _IS_DATA) == is_data else ():
            make, read = (each.replace("NAME", name) for each in (recipe.make, recipe.read))
            yield _program(NAME + name, f"{kind}-collision", make, read)


def is_plain(name: str) -> bool:
    """Whether an app's author might choose it too. Such a name needs no quoting."""
    if re.fullmatch(r"[a-z_$]", name):
        return True
    words = re.split(r"[-_]|(?<=[a-z])(?=[A-Z])", name)
    return len(words) <= 2 and {word.lower() for word in words} <= set(_page().plain_words.split())


def _program(member: str, form: str, make: str, read: str) -> Program:
    first, rest = (_expanded(each).strip().splitlines() for each in (make, read))
    return Program(member=member, form=form, lines=(*first, *rest), call=len(first))


def _expanded(recipe: str) -> str:
    added = r"document.body.appendChild(Object.assign(document.createElement(\1), \2))"
    recipe = re.sub(r"""\$add\(("[\w-]+"), (\{.*\})\)$""", added, recipe, flags=re.MULTILINE)
    recipe = re.sub(r"""\$add\(("[\w-]+")\)""", r"document.body.appendChild(document.createElement(\1))", recipe)
    return recipe.replace("$loaded", _LOADED).replace("$other", '"//127.0.0.1:" + location.port + ')
