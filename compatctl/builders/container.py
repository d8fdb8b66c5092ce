"""Builds in throwaway containers, through Docker's API."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from docker import DockerClient
from docker.types import Mount

from compatctl.builders.builder import QUIET_TOOLS, BuilderError, StoppedError, Workspace
from compatctl.builders.cache import cache_key, cache_root, cached, explaining_disk_errors, scratch_folder
from compatctl.builders.container_workspace import ContainerWorkspace
from compatctl.builders.engine import LABEL, NoContainersError, explaining_engine_errors, remove_container
from compatctl.builders.images import DEFAULT_IMAGE, obtain_image
from compatctl.builders.leases import own_lease
from compatctl.builders.logs import machine_trouble
from compatctl.builders.node import bundled_node, host_npm
from compatctl.builders.npm_settings import NpmSettings, read_npm_settings
from compatctl.records.provenance import BuilderInfo

SUPPORT = "/compat-support"
PROBE_TIMEOUT_S = 60
STOP_TIMEOUT_S = 4
_PROBE = "npm --version && node -p \"process.versions.node + ' ' + process.platform + '-' + process.arch\" >node"
_ASK_REGISTRY = ("npm", "view", "--fetch-retries=0", "--fetch-timeout=15000", "@esbuild/linux-x64", "name")
_IMAGE_ADVICE = "Name an image with Node 24 and npm with --image, or use --builder local."


class ContainerBuilder:
    def __init__(
        self, client: DockerClient, image: str | None, first_answer_s: float, say: Callable[[str], None]
    ) -> None:
        self.stopped = threading.Event()
        self._running: set[str] = set()
        self._client = client
        self._lends_node = False
        with explaining_disk_errors():
            self._settings = read_npm_settings()
        with explaining_engine_errors():
            self._image = obtain_image(self._client, image or DEFAULT_IMAGE, first_answer_s, say)
        node, self.platform = self._find_node()
        self._network = self._find_network()
        self.info = BuilderInfo(name="container", node=node, image=self._image.name, digest=self._image.digest)

    @contextmanager
    def workspace(self) -> Iterator[Workspace]:
        with self._container(self._settings, self._network) as workspace:
            yield workspace

    def stop(self) -> None:
        self.stopped.set()
        removals = [threading.Thread(target=self._remove, args=(name,), daemon=True) for name in self._running.copy()]
        for removal in removals:
            removal.start()
        for removal in removals:
            removal.join(STOP_TIMEOUT_S / len(removals))

    def _find_node(self) -> Sequence[str]:
        """The version and platform of the image's Node, or of ours if it has none."""
        if found := self._probe(self._image.id):
            return found
        self._lends_node = sys.platform == "linux"
        if self._lends_node and (found := self._probe(self._image.id, str(bundled_node()), _stat(bundled_node()))):
            return found
        raise NoContainersError(f"the image {self._image.name} has no Node with npm that runs", _IMAGE_ADVICE)

    def _probe(self, *inputs: object) -> Sequence[str]:
        def fill(into: Path) -> None:
            try:
                with self._container(NpmSettings("", {}, b""), "none") as workspace:
                    finished = workspace.run(["sh", "-c", _PROBE], timeout_s=PROBE_TIMEOUT_S)
                    if finished.ok:  # The engine may lose a command's output, but not a file.
                        workspace.take("node", into / "node")
            except BuilderError as error:
                cause = f"no container starts from {self._image.name} ({str(error).partition('. ')[0]})"
                raise NoContainersError(cause, _IMAGE_ADVICE) from None
            if finished.code not in (0, 1, 126, 127):
                raise NoContainersError(f"Node hangs or crashes in {self._image.name}", _IMAGE_ADVICE)
            (into / "node").touch()

        return (cached("image", cache_key(*inputs), fill, self.stopped) / "node").read_text().split()

    def _find_network(self) -> str:
        """The first from which npm's registry answers. Many engines do not offer the host's."""
        settings = self._settings

        def fill(into: Path) -> None:
            for network in ("host",) if settings.names_loopback else ("default", "host"):
                with suppress(BuilderError), self._container(settings, network) as workspace:
                    asked = workspace.run(_ASK_REGISTRY, timeout_s=PROBE_TIMEOUT_S)
                    if asked.code is not None and not machine_trouble(asked):
                        (into / "network").write_text(network)
                        return
                self._refuse_when_stopped()
            raise NoContainersError("npm's registry does not answer a container", "Use --builder local.")

        key = cache_key(self._image.id, self._client.api.base_url, settings.npmrc, settings.variables)
        return (cached("network", key, fill, self.stopped) / "network").read_text()

    @contextmanager
    def _container(self, settings: NpmSettings, network: str) -> Iterator[ContainerWorkspace]:
        api = self._client.api
        with ExitStack() as cleanup:
            with explaining_disk_errors(), explaining_engine_errors():
                self._refuse_when_stopped()
                container = self._create(settings, network)
                self._running.add(container)
                connections = cleanup.enter_context(ExitStack())
                cleanup.callback(self._remove, container)
                # The container lives while this connection is open, so it ends with us, even after SIGKILL.
                lifeline = api.attach_socket(container, params={"stdin": 1, "stdout": 1, "stream": 1})
                connections.callback(lifeline.close)
                self._refuse_when_stopped()
                api.start(container)
            workspace = ContainerWorkspace(api, container, self.stopped, lambda: self._remove(container))
            self._put_support_files(workspace, settings)
            yield workspace

    def _create(self, settings: NpmSettings, network: str) -> str:
        api = self._client.api
        lent = {"bin/node": bundled_node(), "npm": host_npm()} if self._lends_node else {}
        env = {
            **QUIET_TOOLS,
            **settings.variables,
            **({"NODE_EXTRA_CA_CERTS": f"{SUPPORT}/certificates.pem"} if settings.certificates else {}),
            "npm_config_userconfig": f"{SUPPORT}/.npmrc",
            "HOME": SUPPORT,  # Other package managers look for .npmrc there.
            "COMPAT_TOOLS": f"{SUPPORT}/bin:" if lent else "",
        }
        host_config = api.create_host_config(
            auto_remove=True,
            network_mode=network,
            cap_drop=["ALL"],
            cap_add=["CHOWN", "DAC_OVERRIDE", "FOWNER"],
            security_opt=["no-new-privileges"],
            mounts=[Mount(f"{SUPPORT}/{at}", str(path), type="bind", read_only=True) for at, path in lent.items()],
        )
        created = api.create_container(
            self._image.id,
            entrypoint=["sh", "-c", "cat >/dev/null"],
            command=[],
            stdin_open=True,
            user="0:0",
            environment=env,
            labels={LABEL: str(own_lease(cache_root()).path)},
            host_config=host_config,
        )
        return str(created["Id"])

    def _put_support_files(self, workspace: Workspace, settings: NpmSettings) -> None:
        with scratch_folder() as scratch:
            (scratch / ".npmrc").write_text(settings.npmrc)
            (scratch / "certificates.pem").write_bytes(settings.certificates)
            if self._lends_node:
                (scratch / "bin").mkdir()
                for name in ("npm", "npx"):
                    (scratch / "bin" / name).symlink_to(f"../npm/bin/{name}-cli.js")
            workspace.put(scratch, SUPPORT)

    def _remove(self, container: str) -> None:
        if container in self._running:
            remove_container(self._client, container)
            self._running.discard(container)

    def _refuse_when_stopped(self) -> None:
        if self.stopped.is_set():
            raise StoppedError


def _stat(path: Path) -> list[int]:
    return [path.stat().st_size, path.stat().st_mtime_ns]
