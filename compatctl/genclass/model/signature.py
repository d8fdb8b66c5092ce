"""The inputs and outputs that GenClass expects of a graph."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

INPUT_RANKS = {
    **dict.fromkeys(("input_ids", "position_ids", "q_group", "i_group", "choice_items", "score_items"), 2),
    **dict.fromkeys(("choice_q", "score_q", "noul_q", "noul_t", "noul_f"), 1),
}
OUTPUT_RANKS = {"choice_logits": 2, "score_logits": 2, "noul_logits": 1}


def signature_faults(session: "InferenceSession") -> list[str]:
    extra = [f"it needs the unknown input {node.name}" for node in session.get_inputs() if node.name not in INPUT_RANKS]
    return [
        *extra,
        *_node_faults("input", session.get_inputs(), INPUT_RANKS, ("tensor(int64)",)),
        *_node_faults("output", session.get_outputs(), OUTPUT_RANKS, ("tensor(float)", "tensor(float16)")),
    ]


def _node_faults(kind: str, nodes: list[Any], ranks: dict[str, int], types: tuple[str, ...]) -> list[str]:
    found = {node.name: node for node in nodes}
    faults = []
    for name, rank in ranks.items():
        if (node := found.get(name)) is None:
            faults.append(f"it has no {kind} {name}")
        elif node.type not in types:
            faults.append(f"the {kind} {name} is {node.type}, not {types[0]}")
        elif node.shape and len(node.shape) != rank:  # an exporter may leave a shape unknown
            faults.append(f"the {kind} {name} has {len(node.shape)} dimensions, not {rank}")
    return faults
