import os

import pytest
from filelock import FileLock
from platformdirs import user_cache_path

from compatctl.builders.choose import open_builder
from tests.builders.support import Engine, podman_up


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("builder-cache")


@pytest.fixture(autouse=True)
def _own_cache_and_no_engine(shared_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("COMPATCTL_CACHE", str(shared_cache))
    monkeypatch.setenv("DOCKER_HOST", f"unix://{shared_cache}/none.sock")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def empty_cache(_own_cache_and_no_engine, tmp_path, monkeypatch):
    monkeypatch.setenv("COMPATCTL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


# By module, since another test process waits for the lock.
@pytest.fixture(scope="module")
def running_engine():
    if host := os.environ.get("DOCKER_HOST"):
        yield Engine(host, os.environ.get("COMPATCTL_TEST_IMAGE"))
        return
    state = user_cache_path("compatctl-test-engine", ensure_exists=True)
    with FileLock(state / "in-use.lock"), podman_up(state) as started:
        yield started


@pytest.fixture
def engine(running_engine, _own_cache_and_no_engine, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", running_engine.host)
    yield running_engine
    assert running_engine.containers() == []


@pytest.fixture
def local():
    return open_builder("local", None, print)


@pytest.fixture
def container(engine):
    return open_builder("container", engine.image, print)


@pytest.fixture(params=["local", "container"])
def builder(request, running_engine):
    return request.getfixturevalue(request.param)
