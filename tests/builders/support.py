"""Small real apps, packages and subjects, written into a test's folder."""

import json
import shlex
import subprocess
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import docker

from compatctl.builders.apps import build_app, resolve_app
from compatctl.builders.cache import cache_root
from compatctl.builders.engine import LABEL
from compatctl.builders.node import host_node
from compatctl.builders.subject import pack_subject
from compatctl.definitions.app import App
from compatctl.definitions.catalog import AppSource, SubjectSource
from compatctl.definitions.subject import Subject

REPOSITORY = Path(__file__).resolve().parents[2]
MARKER = "marker-7f3a91"


@dataclass(frozen=True)
class Engine:
    host: str
    image: str | None

    def containers(self):
        """Those of the current cache, so that other users of the engine do not count."""
        with closing(docker.DockerClient(base_url=self.host)) as client:
            found = client.api.containers(all=True, filters={"label": LABEL})
        return [facts for facts in found if facts["Labels"][LABEL].startswith(str(cache_root()))]


@contextmanager
def podman_up(state):
    tool = REPOSITORY / "tools" / "podman-up"
    try:
        started = subprocess.run([tool, state], stdout=subprocess.PIPE, text=True, check=True)
        exported = dict(word.split("=", 1) for word in shlex.split(started.stdout)[1:])
        yield Engine(exported["DOCKER_HOST"], exported["COMPATCTL_TEST_IMAGE"])
    finally:
        subprocess.run([tool, "--stop", state], check=True)


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return folder


def make_app(folder, files=None, **keys):
    keys = {"entry": "index.html", "ready": "body", **({} if "start" in keys else {"static": "."}), **keys}
    # The folder's name makes each test's app new to the shared cache.
    write(folder, {keys["entry"]: "", "name.txt": str(folder.parent.name), **(files or {})})
    return AppSource(folder.name, App(**keys), folder)


def make_package(folder, code=f"globalThis.seen = '{MARKER}';", **manifest):
    manifest = {"name": "tiny-lib", "version": "1.2.3", "type": "module", "main": "index.js", **manifest}
    return write(folder, {"package.json": manifest, "index.js": code})


def make_subject(folder, files=None, **keys):
    write(folder, {"init.js": f"globalThis.seen = '{MARKER}';", **(files or {})})
    return SubjectSource(
        Subject(**{"name": "tiny", "entry": "init.js", **keys}), dict.fromkeys(Subject.model_fields, folder)
    )


def pack(folder, builder, files=None, **keys):
    return pack_subject(make_subject(folder, files, **keys), {}, folder.with_name(f"{folder.name}-packed"), builder)


def build(app, builder, packed=None, on_log=print):
    return build_app(app, resolve_app(app, builder), packed, builder, on_log)


def all_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def run_node(*arguments):
    return subprocess.run([host_node(), *arguments], check=True, capture_output=True, text=True).stdout.split()


def wait_until(condition):
    """For what sends no event. The deadline only ends a test that would otherwise hang."""
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
