import shutil
from urllib.request import urlopen

import numpy as np
import pytest
from onnx import numpy_helper
from platformdirs import user_cache_path

from compatctl.genclass.model.inputs import read_vocabulary, seeded_feeds
from compatctl.genclass.model.manifest import read_folder
from compatctl.genclass.model.verify import render, verify
from compatctl.model.parity import check_parity, compare
from tools.make_test_model import GRAPH_FILE, build_graph, write_manifest

PUBLIC_MODEL = "https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/main/onnx/model.onnx"


def with_altered_input(index, alter):
    """The test graph, with the quantised layer's weights (1) or scales (2) altered."""
    model = build_graph()
    name = next(node for node in model.graph.node if node.op_type == "MatMulNBits").input[index]
    tensor = next(tensor for tensor in model.graph.initializer if tensor.name == name)
    values = numpy_helper.to_array(tensor).copy()
    alter(values)
    tensor.CopyFrom(numpy_helper.from_array(values, name))
    return model


def verify_with(model, folder, browser_side):
    (folder / GRAPH_FILE).write_bytes(model.SerializeToString())
    write_manifest(folder)
    return verify(folder, *browser_side)


def failed(verification):
    return {check.name: check.detail for check in verification.checks if not check.passed}


def test_the_test_model_passes_every_check(folder, browser_side):
    verification = verify(folder, *browser_side)
    assert verification.passed
    checks = {check.name: check for check in verification.checks}
    assert list(checks) == ["manifest", "gates", "calibration", "signature", "outputs", "parity"]
    assert checks["parity"].figures["largest_difference"] < 1e-3
    assert checks["parity"].figures["equal_share"] == 1
    assert [timing.tokens for timing in verification.timings] == [500, 780, 1170]
    assert "75 of 75 decisions equal" in render(verification)


def test_outputs_that_are_not_finite_fail(folder, browser_side):
    verification = verify_with(with_altered_input(2, lambda scales: scales.fill(np.nan)), folder, browser_side)
    assert set(failed(verification)) == {"outputs", "parity"}
    assert render(verification).endswith("The model FAILED.\n")


def test_a_graph_that_only_python_can_load_fails(folder, browser_side):
    model = build_graph()
    model.ir_version = 14
    assert "IR version" in failed(verify_with(model, folder, browser_side))["parity"]


def test_bad_settings_fail_their_own_checks(folder, browser_side):
    (folder / "meta.json").write_text('{"gate": 1}')
    (folder / "calibration.json").write_text('{"score": -1}')
    assert set(failed(verify_with(build_graph(), folder, browser_side))) == {"gates", "calibration", "outputs"}


def test_parity_fails_when_one_block_of_one_sides_weights_is_altered(folder, tmp_path, browser_side):
    altered = tmp_path / "altered.onnx"
    altered.write_bytes(with_altered_input(1, lambda weights: weights[0, 0].fill(0)).SerializeToString())
    cases = [seeded_feeds(read_vocabulary(read_folder(folder).meta), 200, seed) for seed in range(8)]
    parity = check_parity(folder / GRAPH_FILE, cases, *browser_side, browser_graph=altered)
    assert not parity.agrees
    assert parity.largest_difference > 0.1


def test_parity_holds_on_a_public_model(browser_side):
    graph = user_cache_path("compatctl-tests", ensure_exists=True) / "all-MiniLM-L6-v2.onnx"
    if not graph.exists():
        with urlopen(PUBLIC_MODEL, timeout=300) as response, graph.with_suffix(".part").open("wb") as file:
            shutil.copyfileobj(response, file)
            assert not response.length, "the download was cut short"
        graph.with_suffix(".part").rename(graph)
    ids = np.random.default_rng(0).integers(1000, 20000, (2, 16))
    feeds = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    parity = check_parity(graph, [feeds], *browser_side)
    assert parity.agrees
    assert parity.values == 2 * 16 * 384
    assert parity.largest_difference < 1e-3


@pytest.mark.parametrize(
    "other", [{}, {"y": np.ones((2, 1))}, {"y": np.array([[1, np.nan]])}, {"y": np.array([[1.01, 1]])}]
)
def test_a_missing_misshapen_or_flipped_output_disagrees(other):
    ours = {"y": np.array([[1, 1.01]])}
    assert compare([ours], [ours]).agrees
    assert not compare([ours], [other]).agrees


def test_comparing_nothing_is_not_agreement():
    assert not compare([], []).agrees
