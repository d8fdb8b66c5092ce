"""Writes a small model folder with GenClass's layout and signature. Its weights are random: it knows nothing."""

import argparse
import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from compatctl.genclass.model.inputs import MARKERS
from compatctl.genclass.model.manifest import FORMAT, ROLES

NAME = "compatctl-test-model"
GRAPH_FILE = f"{NAME}-q8.onnx"
HIDDEN, BLOCK = 32, 16
SPECIAL_IDS = {token: 256 + index for index, token in enumerate(("[PAD]", "[CLS]", "[SEP]", *MARKERS))}
VOCABULARY = 256 + len(SPECIAL_IDS)
INPUTS: dict[str, list[str | int]] = {
    **{name: [1, "L"] for name in ("input_ids", "position_ids", "q_group", "i_group")},
    "choice_q": ["G"],
    "choice_items": ["G", "K"],
    "score_q": ["S"],
    "score_items": ["S", "K2"],
    **{name: ["M"] for name in ("noul_q", "noul_t", "noul_f")},
}
OUTPUTS = {"choice_logits": ["G", "K"], "score_logits": ["S", "K2"], "noul_logits": ["M"]}


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []

    def constant(self, values: Any, dtype: Any) -> str:
        self.weights.append(numpy_helper.from_array(np.asarray(values, dtype), f"weight{len(self.weights)}"))
        return self.weights[-1].name

    def op(self, kind: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output


def _encode(graph: _Graph, random: np.random.Generator) -> str:
    """One vector for each token, which depends on the whole sequence."""
    op, constant = graph.op, graph.constant
    table = constant(random.integers(-127, 128, (VOCABULARY, HIDDEN)), np.int8)
    embedded = op("Cast", op("Gather", table, "input_ids"), to=TensorProto.FLOAT)
    hidden = op("Mul", embedded, constant(1 / 127, np.float32))
    for name in ("position_ids", "q_group", "i_group"):
        column = op("Unsqueeze", op("Cast", name, to=TensorProto.FLOAT), constant([2], np.int64))
        hidden = op("Add", hidden, op("Sin", op("Mul", column, constant(random.random(HIDDEN), np.float32))))
    hidden = op("Add", hidden, op("ReduceMean", hidden, axes=[1]))
    weights = constant(random.integers(0, 256, (HIDDEN, HIDDEN // BLOCK, BLOCK)), np.uint8)
    scales = constant(random.uniform(0.001, 0.003, HIDDEN * HIDDEN // BLOCK), np.float32)
    mixed = op(
        "MatMulNBits", hidden, weights, scales, domain="com.microsoft", K=HIDDEN, N=HIDDEN, bits=8, block_size=BLOCK
    )
    return op("Squeeze", op("Tanh", mixed), constant([0], np.int64))


def build_graph(seed: int = 0) -> onnx.ModelProto:
    graph = _Graph()
    op = graph.op
    hidden = _encode(graph, np.random.default_rng(seed))
    second, last = graph.constant([1], np.int64), graph.constant([-1], np.int64)
    for head in ("choice", "score"):
        question = op("Unsqueeze", op("Gather", hidden, f"{head}_q"), second)
        products = op("Mul", question, op("Gather", hidden, f"{head}_items"))
        op("ReduceSum", products, last, keepdims=0, output=f"{head}_logits")
    contrast = op("Sub", op("Gather", hidden, "noul_t"), op("Gather", hidden, "noul_f"))
    op("ReduceSum", op("Mul", op("Gather", hidden, "noul_q"), contrast), last, keepdims=0, output="noul_logits")
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, shape) for name, shape in INPUTS.items()]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in OUTPUTS.items()]
    return helper.make_model(
        helper.make_graph(graph.nodes, NAME, inputs, outputs, graph.weights),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=10,  # onnx's default is newer than onnxruntime-web reads
    )


def _tokenizer() -> dict[str, object]:
    """Byte-level BPE without merges. Bytes that do not print are written as the letters from U+0100 on."""
    printable = {*range(33, 127), *range(161, 173), *range(174, 256)}
    spare = iter(range(256, 512))
    vocabulary = {chr(byte if byte in printable else next(spare)): byte for byte in range(256)}
    flags = {"special": True, **dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)}
    return {
        "added_tokens": [{"id": number, "content": token, **flags} for token, number in SPECIAL_IDS.items()],
        "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True},
        "model": {"type": "BPE", "vocab": vocabulary, "merges": []},
    }


def _meta() -> dict[str, object]:
    def gate(report: float, margin: float) -> dict[str, object]:
        heal = {"default": margin, "byTrigger": {"failure": 8}}
        return {"kind": "gain", "tauGain": 1, "report": report, "guard": margin + 1, "heal": heal}

    profiles = {"cautious": gate(0.95, 5), "balanced": gate(0.9, 4), "eager": gate(0.7, 2)}
    return {
        "name": NAME,
        "max_len": 2048,
        "max_total": 8192,
        "vocab_size": VOCABULARY,
        "markers": {marker: SPECIAL_IDS[marker] for marker in MARKERS},
        **{f"{token}_id": SPECIAL_IDS[f"[{token.upper()}]"] for token in ("cls", "sep", "pad")},
        "inputs": list(INPUTS),
        "outputs": list(OUTPUTS),
        "gate": profiles["balanced"] | {"profiles": profiles},
    }


def write_manifest(folder: Path) -> None:
    def entry(name: str) -> dict[str, object]:
        content = (folder / name).read_bytes()
        return {"file": name, "bytes": len(content), "sha256": hashlib.sha256(content).hexdigest()}

    manifest = {
        "format": FORMAT,
        "name": NAME,
        "version": "1.0.0",
        "variants": {"q8": entry(GRAPH_FILE) | {"provider": "wasm"}},
        "files": {role: entry(f"{role}.json") for role in ROLES},
    }
    (folder / "model.json").write_text(json.dumps(manifest, indent=2))


def make_test_model(folder: Path, seed: int = 0) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / GRAPH_FILE).write_bytes(build_graph(seed).SerializeToString())
    calibration = {"noul": 1, "choice": 1.2, "score": 1, "by_header": {}}
    for role, content in (("tokenizer", _tokenizer()), ("calibration", calibration), ("meta", _meta())):
        (folder / f"{role}.json").write_text(json.dumps(content, indent=2))
    write_manifest(folder)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    folder = parser.parse_args().folder
    try:
        if folder.exists() and any(folder.iterdir()) and not (folder / GRAPH_FILE).exists():
            parser.error(f"{folder} holds other files. Name a new or empty folder.")
        print(f"Wrote {make_test_model(folder)}")
    except OSError as error:
        parser.error(f"{folder}: {error.strerror}. Name a new or empty folder.")


if __name__ == "__main__":
    main()
