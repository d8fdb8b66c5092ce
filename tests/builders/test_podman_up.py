import os
import shutil
import subprocess
import tarfile
from contextlib import closing

import docker
import pytest

from tests.builders.support import podman_up

pytestmark = pytest.mark.skipif("DOCKER_HOST" in os.environ, reason="the tests were given an engine of their own")


@pytest.fixture
def state(tmp_path):
    folder = tmp_path / "engine"
    folder.mkdir()
    with tarfile.open(folder / "base.tar", "w") as system:
        system.add(__file__, "only-file")
    yield folder
    shutil.rmtree((folder / "runtime").read_text().strip())


def images(engine):
    with closing(docker.DockerClient(engine.host)) as client:
        return [tag for image in client.images.list() for tag in image.tags]


def test_storage_that_podman_can_no_longer_open_is_made_anew(state, capfd):
    with podman_up(state):
        pass
    with podman_up(state):
        assert "made anew" not in capfd.readouterr().err
    (state / "storage" / "defaultNetworkBackend").write_text("uninstalled")
    with podman_up(state) as engine:
        assert images(engine) == [engine.image]
    assert "made anew" in capfd.readouterr().err


def test_a_podman_that_does_not_work_is_named_before_any_image_is_made(state, monkeypatch, capfd):
    (state / "base.tar").unlink()
    (state / "storage.conf").write_text("not toml")
    monkeypatch.setenv("CONTAINERS_STORAGE_CONF", str(state / "storage.conf"))
    with pytest.raises(subprocess.CalledProcessError), podman_up(state):
        pass
    assert "Podman does not work here" in capfd.readouterr().err
    assert not (state / "mmdebstrap.log").exists()
