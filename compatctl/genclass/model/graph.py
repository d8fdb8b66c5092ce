"""An ONNX graph in Python's onnxruntime, and the signature that GenClass expects of it."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compatctl.errors import UsageError

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from onnxruntime import InferenceSession

Tensors = dict[str, "NDArray[Any]"]

INPUT_RANKS = {
    **dict.fromkeys(("input_ids", "position_ids", "q_group", "i_group", "choice_items", "score_items"), 2),
    **dict.fromkeys(("choice_q", "score_q", "noul_q", "noul_t", "noul_f"), 1),
}
OUTPUT_RANKS = {"choice_logits": 2, "score_logits": 2, "noul_logits": 1}


class InferenceError(Exception):
    """A graph could not be run, in Python or in the browser."""


def can_load_graphs() -> bool:
    return find_spec("onnxruntime") is not None


def load_graph(path: Path) -> "InferenceSession":
    if not can_load_graphs():
        raise UsageError(f"{path}: loading it needs onnxruntime, which is not installed. Use Python 3.11 to 3.13.")
    import onnxruntime  # slow to import, and most commands never need it

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    try:
        # From bytes, as the browser does: it would not find weights kept in other files.
        return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no base class
        raise UsageError(f"{path}: onnxruntime cannot load it: {error}. Fetch or export the model again.") from None


def run_graph(session: "InferenceSession", feeds: Tensors) -> Tensors:
    names = [output.name for output in session.get_outputs()]
    try:
        return dict(zip(names, session.run(names, feeds), strict=True))
    except Exception as error:
        raise InferenceError(f"onnxruntime: {error}") from None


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
