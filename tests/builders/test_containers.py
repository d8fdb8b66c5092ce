import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import docker
import pytest

from compatctl.browser.firefox import closed_port
from compatctl.builders.apps import resolve_app
from compatctl.builders.choose import open_builder
from compatctl.builders.clean import clean
from compatctl.builders.engine import LABEL, engine_status
from compatctl.builders.images import _pull
from compatctl.builders.installed import install_subject
from compatctl.definitions.catalog import load_catalog
from compatctl.errors import UsageError
from tests.builders.support import MARKER, all_bytes, build, make_app, make_package, pack


@pytest.fixture
def empty_registry():
    class NothingHere(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), NothingHere) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_real_app_builds_with_the_subject_and_without(tmp_path, container):
    make_package(tmp_path / "lib", scripts={"postinstall": f"touch {tmp_path}/escaped || true"})
    packed = pack(tmp_path / "subject", container, {"init.js": "import 'tiny-lib';"}, packages={"tiny-lib": "../lib"})
    assert install_subject(packed, container).server_import.added == ("seen",)
    app = load_catalog().apps["solid-vite"]
    assert resolve_app(app, container).versions["solid-js"].startswith("1.9.")
    control, subject = build(app, container), build(app, container, packed)
    assert control.record.builder.digest.startswith("sha256:")
    assert [path.name for path in control.folder.iterdir()] == ["dist"]
    assert MARKER.encode() not in all_bytes(control.folder)
    assert b"__compat" not in all_bytes(control.folder)
    assert MARKER.encode() in all_bytes(subject.folder)
    assert all_bytes(subject.folder).count(b"__compat") == 2
    assert not (tmp_path / "escaped").exists()


def test_a_container_gets_npms_network_settings_and_nothing_else(tmp_path, engine, monkeypatch):
    (tmp_path / "npmrc").write_text("@mine:registry=https://mine.example/\n//mine.example/:_authToken=made-up-secret\n")
    monkeypatch.setenv("npm_config_userconfig", str(tmp_path / "npmrc"))
    monkeypatch.setenv("DEPLOY_TOKEN", "made-up-secret")
    monkeypatch.setenv("npm_config_otp", "made-up-secret")
    monkeypatch.setenv("no_proxy", "inside.example")
    builder = open_builder("container", engine.image, print)
    app = make_app(tmp_path / "app", build='{ env; cat "$npm_config_userconfig"; } >seen.txt', env={"OWN": "1"})
    seen = (build(app, builder).folder / "seen.txt").read_text()
    assert "made-up-secret" not in seen
    assert {"OWN=1", "no_proxy=inside.example", '@mine:registry="https://mine.example/"'} <= set(seen.splitlines())
    with builder.workspace():
        [running] = engine.containers()
        with closing(docker.DockerClient(base_url=engine.host)) as client:
            assert [mount for mount in client.api.inspect_container(running["Id"])["Mounts"] if mount["RW"]] == []


def test_a_server_with_a_native_module_for_another_platform_is_refused(tmp_path, container):
    container.platform = "linux-riscv64"
    record = build(make_app(tmp_path / "app", {"addon.node": ""}, start="node a.js"), container).record
    assert record.failure == "environment"
    assert "addon.node" in record.log


def test_without_an_engine_only_auto_builds_locally():
    assert engine_status()[0] is False
    with pytest.raises(UsageError, match=r"no engine answers.*--builder local"):
        open_builder("container", None, print)
    said = []
    assert open_builder("auto", None, said.append).info.name == "local"
    assert "no engine answers" in said[-1]


def test_without_the_image_only_auto_builds_locally(engine, empty_registry):
    image = f"{empty_registry}/absent:1"
    with pytest.raises(UsageError, match=r"absent:1 is not here and cannot be pulled"):
        open_builder("container", image, print)
    said = []
    assert open_builder("auto", image, said.append).info.name == "local"
    assert "absent:1" in said[-1]
    assert engine_status()[0] is True
    assert open_builder("auto", engine.image, print).info.name == "container"


def test_clean_removes_a_dead_runs_container_and_not_a_living_ones(engine, container, empty_cache):
    with closing(docker.DockerClient(base_url=engine.host)) as client:
        client.api.create_container(container.info.image, ["true"], labels={LABEL: f"{empty_cache}/leases/dead.lock"})
    with container.workspace() as workspace:
        assert len(engine.containers()) == 2
        clean(print)
        assert len(engine.containers()) == 1
        assert workspace.run(["true"]).ok


def test_a_setting_that_npm_hides_sends_auto_to_this_machine(tmp_path, engine, monkeypatch):
    (tmp_path / "npmrc").write_text("https-proxy=http://someone:made-up-secret@127.0.0.1:9\n")
    monkeypatch.setenv("npm_config_userconfig", str(tmp_path / "npmrc"))
    said = []
    assert open_builder("auto", engine.image, said.append).info.name == "local"
    assert "`https-proxy`" in said[-1]
    assert "made-up-secret" not in said[-1]


def test_a_registry_on_loopback_gets_the_hosts_network_while_it_answers(engine, empty_registry, monkeypatch):
    monkeypatch.setenv("npm_config_registry", f"http://{empty_registry}/")
    with open_builder("container", engine.image, print).workspace() as workspace:
        assert "E404" in workspace.run(["npm", "view", "anything"]).log
    with closed_port() as closed:
        monkeypatch.setenv("npm_config_registry", f"http://127.0.0.1:{closed.getsockname()[1]}/")
        said = []
        assert open_builder("auto", engine.image, said.append).info.name == "local"
    assert "registry does not answer" in said[-1]


def test_a_failed_pull_is_told_in_the_words_of_newer_engines():
    events = [{"status": "Pulling"}, {"errorDetail": {"message": "no such tag"}}]
    client = SimpleNamespace(api=SimpleNamespace(pull=lambda *_, **__: events))
    with pytest.raises(UsageError, match="no such tag"):
        _pull(client, "node:0", 5)
