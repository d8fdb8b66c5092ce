"""An ONNX graph in Python's onnxruntime."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compatctl.errors import UsageError

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from onnxruntime import InferenceSession

Tensors = dict[str, "NDArray[Any]"]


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
