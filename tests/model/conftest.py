import pytest

from compatctl.browser.installed import find_browser
from compatctl.builders.local import LocalBuilder
from compatctl.builders.registry import fetch_package
from tools.make_test_model import make_test_model


@pytest.fixture
def folder(tmp_path):
    return make_test_model(tmp_path / "model")


@pytest.fixture(scope="session")
def browser_side():
    return find_browser("chromium").executable, fetch_package("onnxruntime-web@1.30.0", LocalBuilder())
