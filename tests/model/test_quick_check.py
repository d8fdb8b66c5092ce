import json
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from onnx import TensorProto, helper

from compatctl.errors import UsageError
from compatctl.genclass.model.inputs import MARKERS, QUESTION_TOKENS, Vocabulary, seeded_feeds
from compatctl.genclass.model.manifest import quick_check
from compatctl.genclass.model.settings import calibration_faults, gate_faults
from compatctl.model.graph import load_graph
from tools.make_test_model import GRAPH_FILE, build_graph, make_test_model, write_manifest


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_the_hash_follows_the_content_not_the_place(folder, tmp_path):
    assert quick_check(folder) == quick_check(make_test_model(tmp_path / "same"))
    assert quick_check(folder).hash != quick_check(make_test_model(tmp_path / "other", seed=1)).hash


def test_without_onnxruntime_only_loading_a_graph_is_refused(folder, monkeypatch):
    with_it = quick_check(folder)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert quick_check(folder) == with_it
    with pytest.raises(UsageError, match="needs onnxruntime"):
        load_graph(folder / GRAPH_FILE)


def test_the_test_model_has_an_8_bit_matmul():
    (node,) = (node for node in build_graph().graph.node if node.op_type == "MatMulNBits")
    assert {(field.name, field.i) for field in node.attribute} >= {("bits", 8), ("block_size", 16)}


def test_every_documented_spelling_of_a_manifest_is_read(folder):
    digest = json.loads((folder / "model.json").read_text())["variants"]["q8"]["sha256"]
    variants = {"q8": {"file": GRAPH_FILE, "sha256": f"sha256:{digest.upper()}"}}
    (folder / "model.json").write_text(json.dumps({"variants": variants, "files": {"meta": "meta.json"}, "source": ""}))
    assert quick_check(folder).version is None


@pytest.mark.parametrize(
    ("damage", "cause"), [(lambda data: data[:-10], "truncated"), (lambda data: data[::-1], "its sha256 is")]
)
@pytest.mark.parametrize("name", [GRAPH_FILE, "meta.json"])
def test_a_damaged_file_is_named(folder, name, damage, cause):
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    with pytest.raises(UsageError, match=f"{name}: {cause}"):
        quick_check(folder)


def test_a_truncated_graph_is_caught_without_a_hash(folder):
    (folder / GRAPH_FILE).write_bytes((folder / GRAPH_FILE).read_bytes()[:999])
    edit(folder / "model.json", variants={"q8": {"file": GRAPH_FILE}})
    with pytest.raises(UsageError, match="cannot load it"):
        quick_check(folder)


@pytest.mark.parametrize("name", ["../other/meta.json", "{other}/meta.json", "link.json", "linked/meta.json", "a\0"])
def test_a_file_outside_the_folder_is_refused(folder, tmp_path, name):
    other = make_test_model(tmp_path / "other")
    (folder / "link.json").symlink_to(other / "meta.json")
    (folder / "linked").symlink_to(other)
    edit(folder / "model.json", files={"meta": name.format(other=other)})
    with pytest.raises(UsageError, match=r"inside its folder|outside the model's folder"):
        quick_check(folder)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", "not a JSON object"),
        ('{"variants": {}}', "non-empty"),
        ('{"variants": {"q8": 1}}', "names no file"),
        ('{"variants": {"q8": {"file": "gone.onnx"}}}', "missing"),
        ('{"variants": {"fp16": {"file": "meta.json", "provider": "webgpu"}}}', "no variant runs on wasm"),
        ('{"format": "other/2"}', "the format is"),
    ],
)
def test_a_malformed_manifest_is_explained(folder, text, cause):
    (folder / "model.json").write_text(text)
    with pytest.raises(UsageError, match=cause):
        quick_check(folder)


def test_a_package_root_points_to_its_model_folder(tmp_path):
    make_test_model(tmp_path / "files")
    with pytest.raises(UsageError, match=r"Use .*files"):
        quick_check(tmp_path)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("meta", {"gate": {"kind": "odds"}}, "gate.kind"),
        ("meta", {"gate": {"report": 2}}, "gate.report"),
        ("meta", {"gate": {"guard": {"byTrigger": {}}}}, "gate.guard"),
        ("meta", {"gate": {"profiles": {"eager": {"heal": {"default": 1, "byTrigger": {"stall": "x"}}}}}}, "stall"),
        ("meta", {"gate": {"tauGain": float("nan")}}, "do not read NaN"),
        ("calibration", {"choice": 0}, "choice must be a temperature"),
        ("calibration", {"by_header": {"action": 1}}, "12 hex digits"),
    ],
)
def test_malformed_gates_and_calibration_are_named(folder, name, change, cause):
    edit(folder / f"{name}.json", **change)
    write_manifest(folder)
    with pytest.raises(UsageError, match=f"{name}.json: .*{cause}"):
        quick_check(folder)


def test_another_signature_is_refused(folder):
    model = build_graph()
    model.graph.input.append(helper.make_tensor_value_info("attention_mask", TensorProto.INT64, [1, "L"]))
    model.graph.output.pop()
    (folder / GRAPH_FILE).write_bytes(model.SerializeToString())
    write_manifest(folder)
    with pytest.raises(UsageError, match="unknown input attention_mask; it has no output noul_logits"):
        quick_check(folder)


KEYS = st.sampled_from(["kind", "report", "guard", "default", "byTrigger", "profiles", "eager", "by_header", "noul"])
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.dictionaries(KEYS, JSON))
def test_any_json_gives_sentences_not_a_crash(content):
    assert all(isinstance(fault, str) for fault in gate_faults({"gate": content}) + calibration_faults(content))


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(QUESTION_TOKENS + 2, 1200), st.integers(0, 99))
def test_seeded_inputs_point_at_their_markers(tokens, seed):
    markers = {marker: 90 + index for index, marker in enumerate(MARKERS)}
    feeds = seeded_feeds(Vocabulary(95, 1, 2, markers), tokens, seed)
    assert {feeds[name].shape for name in ("input_ids", "position_ids", "q_group", "i_group")} == {(1, tokens)}
    heads = {"choice_q": "[Q]", "choice_items": "[O]", "score_items": "[L]", "noul_t": "[T]", "noul_f": "[F]"}
    for name, marker in heads.items():
        assert (feeds["input_ids"][0][feeds[name]] == markers[marker]).all()
    assert set(feeds["position_ids"][0][feeds["choice_q"]]) == {tokens - QUESTION_TOKENS}
