"""Writes the lines of one program: values of any type, objects of any interface, and calls."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from random import Random

from compatctl.programs.recipes import fits, recipes, rule_for, suggested
from compatctl.programs.signatures import (
    FRACTIONS,
    INTEGERS,
    STRINGS,
    Argument,
    Signature,
    Type,
    choices,
    interface_in,
    is_promise,
    keys_of,
    lineage,
    table,
)
from compatctl.programs.sources import can_be_made, makers_of

MOST_DEPTH = 6
ADDRESS = '"/lab/reply/labid?text=%7B%22a%22:1%7D&type=application/json&header=x-lab-b:2"'
BINDING = re.compile(r"const (\w+) = ")
_ANY = ('"lab"', "7", "{ a: 1, b: [2, 3] }", '[1, "two"]', "true", "2.5")
_RESERVED = ("log", "user", "done", "args", "frame", "arguments", "default", "function", "interface", "in", "new")


class CannotBeMade(Exception):
    """No way is known to get a value that the program needs."""


def is_address(place: str) -> bool:
    return fits(recipes().addresses, place)


class Writer:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.lines: list[str] = []
        self.extras: list[tuple[int, int]] = []
        self.made: dict[str, str] = {}
        """By name: the interface of each object."""
        self.names: dict[str, str] = {}
        """What `$this`, `$0` and `$result` stand for."""
        self._bound: list[str] = []
        self._chosen: dict[tuple[str, Type], str] = {}
        self._depth = 0

    def bind(self, wish: str, expression: str) -> str:
        name = self._new_name(wish)
        self.lines.append(f"const {name} = {expression}")
        return name

    def add(self, recipe: str, **names: str) -> str:
        """Returns its last line if that is only a name, or else the last name that it binds."""
        renamed: dict[str, str] = {}
        result = ""
        for written in recipe.strip().splitlines():
            bound = BINDING.match(written)
            text = self.fill(_with_names(written[bound.end() if bound else 0 :], renamed), **names)
            if bound:
                result = renamed[bound[1]] = self.bind(bound[1], text)
            elif re.fullmatch(r"[\w.]+", text):
                result = text
            else:
                self.lines.append(text)
        return result

    def fill(self, text: str, **more: str) -> str:
        def value_of(found: re.Match[str]) -> str:
            name, known = found[1], {"address": ADDRESS, **self.names, **more}
            if name in known or not name[0].isupper():
                return known.get(name, "undefined")
            return self.instance(name, may_reuse=True)

        return re.sub(r"\$(\w+)", value_of, text)

    @contextmanager
    def extra(self) -> Iterator[None]:
        """What is written meanwhile may be shrunk away. It is left out if it cannot be made."""
        start, made, chosen = len(self.lines), dict(self.made), dict(self._chosen)
        try:
            yield
        except CannotBeMade:
            self.lines, self.made, self._chosen = self.lines[:start], made, chosen
        if len(self.lines) > start:
            self.extras.append((start, len(self.lines)))

    def instance(self, interface: str, *, may_reuse: bool = False) -> str:
        if may_reuse and (earlier := [name for name, own in self.made.items() if interface in lineage(own)]):
            return earlier[-1]
        with self._deeper():
            if ways := recipes().instances.get(interface):
                name = self.add(self.random.choice(ways))
            elif tag := table("tags").get(interface):
                kind = "svg" if interface.startswith("SVG") else "math" if interface.startswith("Math") else "html"
                name = self.add(recipes().instances[f"tag:{kind}"][0], tag=json.dumps(tag))
            elif makers := makers_of(interface):
                maker = self.random.choice(makers)
                wish = re.findall(r"[A-Z][a-z]+|[A-Z]+$", interface)[-1].lower()
                name = self.call(maker, self.receiver(maker), self.required_arguments(maker), wish)
            else:
                raise CannotBeMade(interface)
        self.made[name] = interface
        return name

    def receiver(self, signature: Signature, interface: str | None = None) -> str:
        if signature.is_static or signature.kind == "constructor":
            return signature.interface
        interface = interface or signature.interface
        if (ways := rule_for(signature).this) and interface == signature.interface:
            self.made[name := self.add(self.random.choice(ways))] = interface
            return name
        return self.instance(interface)

    def required_arguments(self, signature: Signature) -> list[str]:
        return [self.argument(signature, each) for each in signature.arguments if not each.is_optional]

    def argument(self, signature: Signature, argument: Argument, type_: Type | None = None) -> str:
        """Often what an earlier argument of that name was, so that one call meets another's effect."""
        key = (argument.name, argument.type)
        if type_ or key not in self._chosen or self.random.random() < 0.2:
            self._chosen[key] = self.value(type_ or argument.type, place_of(signature, argument))
        return self._chosen[key]

    def value(self, type_: Type, place: str) -> str:
        if ways := suggested("arguments", place):
            return self.fill(self.random.choice(ways))
        possible = [each for each in choices(type_) if each not in ("null", "undefined") and can_be_made(each)]
        if not possible:
            if "null" not in choices(type_):
                raise CannotBeMade(str(type_))
            return "null"
        with self._deeper():
            return self._value(self.random.choice(possible), place)

    def dictionary(self, name: str, keys: Sequence[Argument] | None = None) -> dict[str, str]:
        if keys is None:
            optional = optional_keys(name) if self._depth < 3 else []
            keys = self.random.sample(optional, min(len(optional), self.random.randint(1, 3)))
        given = (*(key for key in keys_of(name) if not key.is_optional), *keys)
        usual = {key: self.fill(value) for key, value in recipes().usual_keys.get(name, {}).items()}
        return usual | {key.name: self.value(key.type, f"{name}.{key.name}") for key in given}

    def call(self, signature: Signature, receiver: str, arguments: Sequence[str], wish: str = "") -> str:
        """Returns the name of the result, if it has one."""
        rule = rule_for(signature)
        expression = "await " * is_promise(signature.result) + call_text(signature, receiver, arguments)
        expression = self.fill(rule.read, call=expression, this=receiver)
        if signature.kind == "setter" or signature.result == "undefined":
            self.lines.append(expression)
            return ""
        name = self.bind(wish or rule.name, expression)
        made = signature.interface if signature.kind == "constructor" else interface_in(signature.result)
        if made and rule.read == "$call":
            self.made[name] = made
        return name

    def _value(self, type_: Type, place: str) -> str:
        pick, name = self.random.choice, str(type_)
        if isinstance(type_, tuple):
            if type_[0] == "record":
                return f'{{ "x-lab-a": {self.value(type_[2], f"{place}.item")} }}'
            if type_[0] == "Promise":
                return 'Promise.resolve("lab")'
            return f"[{', '.join(self.value(type_[1], place) for _ in range(pick((1, 2, 2))))}]"
        if name in STRINGS:
            return ADDRESS if is_address(place) else self.fill(pick(suggested("strings", place)))
        if name in INTEGERS or name in FRACTIONS:
            usual = ("0", "1", "1", "2", "3") if name in INTEGERS else ("0.5", "1", "2", "12", "30.25")
            return self.fill(pick(suggested("numbers", place) or usual))
        if name in table("enums"):
            return json.dumps(pick(table("enums")[name]))
        if name in table("dictionaries"):
            return self.bind("options", literal(self.dictionary(name)))
        if name in table("callbacks"):
            result = choices(table("callbacks")[name][0] if isinstance(table("callbacks")[name][0], str) else "any")[0]
            returned = {"undefined": "", "boolean": " return args[0] > 2;", "unsigned short": " return 1;"}
            return self.bind("callback", callback(returned.get(str(result), " return args[0];")))
        if name in table("interfaces") or name in recipes().instances:
            return self.instance(name, may_reuse=self.random.random() < 0.2 and "Node" not in lineage(name))
        if name.endswith("Array"):
            return self.bind("numbers", f"new {name}({'[1n, 2n]' if 'Big' in name else '[1, 2, 3, 4]'})")
        plain = {"boolean": ("true", "true", "false"), "bigint": ("3n",), "object": ("{ a: 1, b: [2, 3] }",)}
        chosen = pick(plain.get(name, _ANY))
        return self.bind("data", chosen) if chosen[0] in "{[" else chosen

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        if self._depth > 2 * MOST_DEPTH:
            raise CannotBeMade("the value is nested too deeply")
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def _new_name(self, wish: str) -> str:
        taken = (*self._bound, *_RESERVED, "document", "window", "navigator", "history", "location", "performance")
        name = next(name for nth in range(1, 1000) if (name := f"{wish}{nth if nth > 1 else ''}") not in taken)
        self._bound.append(name)
        return name


def place_of(signature: Signature, argument: Argument) -> str:
    """As recipes.yaml names it."""
    return signature.id.rstrip("=") + ("" if signature.kind == "setter" else f".{argument.name}")


def optional_keys(dictionary: str) -> list[Argument]:
    keys = (key for key in keys_of(dictionary) if key.is_optional and can_be_made(key.type))
    return [key for key in keys if not fits(recipes().unused_keys, f"{dictionary}.{key.name}")]


def literal(entries: Mapping[str, str]) -> str:
    return f"{{ {', '.join(f'{key}: {value}' for key, value in entries.items())} }}" if entries else "{}"


def callback(ending: str = "") -> str:
    return f"function (...args) {{ log(this, ...args);{ending} }}"


def call_text(signature: Signature, receiver: str, arguments: Sequence[str]) -> str:
    member = f"{receiver}{'' if signature.name.startswith('[') else '.'}{signature.name}"
    if not re.fullmatch(r"\w+|\[.*", signature.name):
        member = f"{receiver}[{json.dumps(signature.name)}]"
    listed = ", ".join(arguments)
    if signature.kind == "constructor":
        return f"new {receiver}({listed})"
    if signature.kind == "method":
        return f"{member.removeprefix('window.')}({listed})"
    return f"{member} = {listed}" if signature.kind == "setter" else member


def names_in(code: str) -> Iterator[re.Match[str]]:
    """The variables that it reads. A match of a quoted text has no group."""
    return re.finditer(r""""(?:\\.|[^"])*"|'(?:\\.|[^'])*'|(?:(?<=\.\.\.)|(?<![\w.$]))([a-zA-Z]\w*)\b(?!:)""", code)


def _with_names(code: str, renamed: Mapping[str, str]) -> str:
    for found in reversed(list(names_in(code))):
        if found[1] in renamed:
            code = code[: found.start()] + renamed[found[1]] + code[found.end() :]
    return code
