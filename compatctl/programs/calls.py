"""The programs that call one patched member."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random

from compatctl.programs.forms import Form, forms_of
from compatctl.programs.recipes import recipes, rule_for
from compatctl.programs.signatures import Signature, is_promise, lineage, own_signatures, signatures_of
from compatctl.programs.targets import Target, target_of
from compatctl.programs.writer import CannotBeMade, Writer, names_in
from compatctl.records.calls import FRAME, Patch, Program

MOST_IN_A_FRAME = 4
ORDINARY_CALLS = 8
MOST_REPEATS = 3
_NEW_FRAME = (
    'const iframe = document.body.appendChild(document.createElement("iframe"))',
    "await new Promise((done) => setTimeout(done, 30))",
    "const frame = iframe.contentWindow",
)


def calls_of(patch: Patch, seed: int) -> list[Program]:
    """The most telling first, since a large footprint leaves room for only a few."""
    target, random = target_of(patch), Random(f"{seed} {patch.name}")
    signatures = [each for each in target.signatures if not rule_for(each).never]
    if not signatures:
        return []
    if signatures[-1].is_handler:
        return each_once(patch, target, [(signatures[-1], Form())] * 2, random)
    first = [(each, Form()) for each in signatures] * 2
    rest = [(each, form) for each in signatures for form in (*forms_of(each), *_other_forms(each))]
    rest += [(random.choice(signatures), Form()) for _ in range(ORDINARY_CALLS)]
    random.shuffle(rest)
    most = MOST_IN_A_FRAME if FRAME in patch.name else rule_for(signatures[0]).most
    return each_once(patch, target, (first + rest)[:most], random)


def _other_forms(signature: Signature) -> Iterator[Form]:
    if signature.kind == "constructor":
        yield from (Form("subclass", "unusual"), Form("without-new", "invalid"))
        # What it makes may be another kind of object, with members of its own.
        yield from (Form() for each in own_signatures(signature.interface)[:20] if each.kind == "method")
    if signature.kind == "method":
        yield Form("detached", "unusual" if signature.is_static or signature.interface == "Window" else "invalid")
    if signature.kind == "method" and not signature.is_static:
        yield Form("on-a-frozen-object", "unusual")
    if signature.kind != "setter" and any(not each.is_optional for each in signature.arguments):
        yield Form("no-arguments", "invalid")


def each_once(patch: Patch, target: Target, calls: Sequence[tuple[Signature, Form]], random: Random) -> list[Program]:
    programs: dict[tuple[str, ...], Program] = {}
    for nth, (signature, form) in enumerate(calls):
        with suppress(CannotBeMade):
            writer = Writer(Random(random.random()))
            call = _write(writer, target, signature, form, has_every_argument=nth < len(target.signatures))
            lines, extras = tuple(writer.lines), tuple(writer.extras)
            program = Program(member=patch.name, form=form.name, kind=form.kind, lines=lines, call=call, extras=extras)
            programs.setdefault(lines, _in_a_frame(program) if patch.name.startswith(FRAME) else program)
    return list(programs.values())


def _write(writer: Writer, target: Target, signature: Signature, form: Form, *, has_every_argument: bool) -> int:
    """Returns the line of the member's own call."""
    rule, random = rule_for(signature), writer.random
    is_plain = signature.is_static or signature.kind == "constructor"
    this = target.holder or writer.receiver(signature, None if is_plain else target.interface)
    if not is_plain:
        writer.made.setdefault(this, target.interface)
    writer.names["this"] = this
    if signature.is_handler:
        return _write_handler(writer, signature, this)
    # A member that needs its receiver in a certain state has a recipe for that.
    if not (is_plain or rule.this or has_every_argument) and form.kind == "ordinary" and random.random() < 0.4:
        _add_neighbour(writer, signature, this)
    arguments = [] if form.name == "no-arguments" else _arguments(writer, signature, form, has_every_argument)
    writer.names |= {str(position): argument for position, argument in enumerate(arguments)}
    writer.add(rule.before)
    if form.name == "on-a-frozen-object":
        if not any(line.startswith(f"const {this} = ") for line in writer.lines):
            raise CannotBeMade("every program shares the object")
        writer.lines.append(f"Object.freeze({this})")
    result = writer.names["result"] = _call(writer, signature, form, this, arguments)
    call = len(writer.lines) - 1
    if form.name == "subclass":
        writer.lines.append(f"{result} instanceof Subclass")
    if form.kind != "invalid":
        if signature.kind == "setter":
            writer.call(replace(signature, kind="getter", result="any"), this, [], "value")
        if rule.after:
            with writer.extra():
                writer.add(random.choice(rule.after))
        for name in (this, result) if form.kind == "ordinary" and not rule.after else ():
            for _ in range(random.randint(0, 2) if name in writer.made else 0):
                _add_neighbour(writer, signature, name)
    # Before anything else is awaited, or the event that it waits for could have come by then.
    writer.add(rule.last)
    if form.kind != "invalid":
        _add_endings(writer, dict.fromkeys((result, this, *arguments)))
    return call


def _arguments(writer: Writer, signature: Signature, form: Form, has_every_one: bool) -> list[str]:
    listed = signature.arguments
    least = max(sum(not each.is_optional for each in listed), 0 if form.position is None else form.position + 1)
    count = len(listed) if has_every_one or writer.random.random() < 0.6 else writer.random.randint(least, len(listed))
    arguments = []
    for position, argument in enumerate(listed[:count]):
        if form.write and position == form.position:
            written = form.write(writer)
            arguments.append(written if re.fullmatch(r'[\w-]+|".*"', written) else writer.bind("argument", written))
        else:
            arguments.append(writer.argument(signature, argument))
        for _ in range(argument.is_repeated * (MOST_REPEATS if has_every_one else 1)):
            arguments.append(writer.argument(signature, argument, argument.type))
    return arguments


def _call(writer: Writer, signature: Signature, form: Form, this: str, arguments: list[str]) -> str:
    if form.name == "subclass":
        subclass = writer.bind("Subclass", f"class extends {this} {{}}")
        return writer.bind("result", f"new {subclass}({', '.join(arguments)})")
    if form.name == "without-new":
        return writer.bind("result", f"typeof {this}({', '.join(arguments)})")
    if form.name == "detached":
        method = writer.bind("method", f"{this}{'' if signature.name[0] == '[' else '.'}{signature.name}")
        result = writer.call(signature, this, arguments)
        own = re.escape(f"{this}.{signature.name}(".removeprefix("window."))
        writer.lines[-1] = re.sub(own, f"{method}(", writer.lines[-1], count=1)
        return result
    return writer.call(signature, this, arguments)


def _write_handler(writer: Writer, signature: Signature, this: str) -> int:
    ending = writer.random.choice(("", " return false;"))
    handler = writer.bind("handler", f"function (event) {{ log(this, event.type);{ending} }}")
    writer.lines.append(f"{this}.{signature.name} = {handler}")
    call, event = len(writer.lines) - 1, f'new Event("{signature.name[2:].lower()}", {{ cancelable: true }})'
    fire = f"{this}.dispatchEvent({event})"
    # The page's own events, such as `unload`, would also reach the subject, and end its work.
    is_shared = this in ("window", "document") or {"HTMLBodyElement", "HTMLFrameSetElement"} & {signature.interface}
    writer.lines += [f"{this}.{signature.name}", *[fire] * (not is_shared), f"{this}.{signature.name} = null"]
    writer.lines += [fire] * (not is_shared)
    return call


def _add_neighbour(writer: Writer, near: Signature, name: str) -> None:
    """A call to another member of that object, more often one with a like name."""
    interface = writer.made[name]
    owner = near.interface if near.interface in lineage(interface) else interface
    possible = [each for each in own_signatures(owner) if _can_stand_beside(each) and each.id != near.id]
    if not possible or (owner == "Window" and name == "window"):
        return
    words = set(_words(near.name))
    weights = [(1 + 8 * len(words & set(_words(each.name)))) * (1 + (each.kind != "getter")) for each in possible]
    chosen = writer.random.choices(possible, weights)[0]
    if near.kind == "getter" and (setters := [s for s in signatures_of(owner, near.name) if s.kind == "setter"]):
        chosen = setters[0] if _can_stand_beside(setters[0]) and writer.random.random() < 0.5 else chosen
    with writer.extra():
        this, writer.names["this"] = writer.names["this"], name
        try:
            writer.call(chosen, name, writer.required_arguments(chosen), "other")
        finally:
            writer.names["this"] = this


def _can_stand_beside(signature: Signature) -> bool:
    rule = rule_for(signature)
    needs_more = rule.alone or rule.never or rule.before or rule.last or rule.name != "result"
    may_never_settle = signature.kind == "getter" and is_promise(signature.result)
    is_called_on_it = not signature.is_static and signature.kind != "constructor"
    return is_called_on_it and not (needs_more or may_never_settle or signature.is_handler)


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+", name) if word not in ("get", "set")]


def _add_endings(writer: Writer, names: dict[str, None]) -> None:
    """What shows an object's hidden state, such as a canvas's pixels."""
    endings = recipes().endings
    for name in names:
        if ending := next((endings[each] for each in lineage(writer.made.get(name, "")) if each in endings), None):
            with writer.extra():
                writer.add(ending, it=name)


def _in_a_frame(program: Program) -> Program:
    first = re.split(r"[.\[]", program.member.removeprefix(FRAME))[0]

    def moved(line: str) -> str:
        for found in reversed(list(names_in(line))):
            if found[1] in ("document", "window", first):
                line = f"{line[: found.start()]}frame.{line[found.start() :]}"
        return line

    added = len(_NEW_FRAME)
    extras = tuple((start + added, end + added) for start, end in program.extras)
    lines = (*_NEW_FRAME, *map(moved, program.lines))
    return program.model_copy(update={"lines": lines, "call": program.call + added, "extras": extras})
