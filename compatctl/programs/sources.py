"""Where an object of each interface can come from: a recipe, a tag, a constructor, or another object's member."""

from collections import defaultdict
from functools import cache

from compatctl.programs.recipes import recipes, rule_for
from compatctl.programs.signatures import (
    Signature,
    Type,
    choices,
    interface_in,
    is_promise,
    keys_of,
    lineage,
    own_signatures,
    table,
)

UNREACHABLE = 1000
MOST_SOURCES = 3


@cache
def _ranked() -> tuple[dict[str, int], dict[str, list[Signature]]]:
    """By interface: about how many lines it takes to get one, and the members that give one in so few."""
    costs = dict.fromkeys((*recipes().instances, *table("tags")), 1)
    given = set(costs)
    makers: dict[str, list[tuple[Signature, int]]] = defaultdict(list)
    for interface in table("interfaces"):
        for signature in own_signatures(interface):
            made = interface if signature.kind == "constructor" else interface_in(signature.result)
            if made and not (rule := rule_for(signature)).alone and not rule.never:
                for distance, each in enumerate(lineage(made)):
                    makers[each].append((signature, 2 * distance))

    def cost_of(signature: Signature, more: int) -> int:
        needs_receiver = signature.kind != "constructor" and not signature.is_static
        needed = [each.type for each in signature.arguments if not each.is_optional]
        # What may be null or rejected often is.
        doubt = 3 * ("null" in choices(signature.result)) + 2 * is_promise(signature.result)
        return 1 + more + doubt + sum(_cost(each, costs) for each in (*needed, *[signature.interface] * needs_receiver))

    while better := {
        interface: cost
        for interface, own in makers.items()
        if interface not in given and (cost := min(cost_of(*each) for each in own)) < costs.get(interface, UNREACHABLE)
    }:
        costs |= better
    return costs, {
        interface: [
            each[0] for each in sorted(own, key=lambda e: cost_of(*e)) if cost_of(*each) <= costs[interface] + 1
        ]
        for interface, own in makers.items()
        if interface in costs
    }


def _cost(type_: Type, costs: dict[str, int], depth: int = 0) -> int:
    def of(choice: Type) -> int:
        if choice in table("dictionaries") and depth < 3:
            return sum(_cost(key.type, costs, depth + 1) for key in keys_of(str(choice)) if not key.is_optional)
        return costs.get(str(choice), UNREACHABLE) if choice in table("interfaces") else 0

    return min(map(of, choices(type_)))


def can_be_made(type_: Type) -> bool:
    return _cost(type_, _ranked()[0]) < UNREACHABLE


def makers_of(interface: str) -> list[Signature]:
    return _ranked()[1].get(interface, [])[:MOST_SOURCES]
