"""The only part of the caller's environment that enters a container: how to reach npm's registry."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from compatctl.builders.cache import scratch_folder
from compatctl.builders.engine import NoContainersError
from compatctl.builders.node import host_environment
from compatctl.builders.processes import output_of
from compatctl.errors import UsageError

_SETTING = re.compile(r"(@[^:]+:)?registry|proxy|https-proxy|noproxy|strict-ssl")
_PROXY_VARIABLES = ("http_proxy", "https_proxy", "no_proxy")


@dataclass(frozen=True)
class NpmSettings:
    npmrc: str
    variables: dict[str, str]
    certificates: bytes

    @property
    def names_loopback(self) -> bool:
        proxies = (value for name, value in self.variables.items() if name.lower() != "no_proxy")
        return bool(re.search(r"[/@](localhost|127\.[\d.]+|\[::1\])[:/]", " ".join([self.npmrc, *proxies])))


def read_npm_settings() -> NpmSettings:
    config = _npm_config()
    lines = [
        f"{key}={json.dumps(','.join(value) if isinstance(value, list) else value)}\n"
        for key, value in config.items()
        if _SETTING.fullmatch(key) and value not in (None, "", [], [""])
    ]
    files = dict.fromkeys(filter(None, [os.environ.get("NODE_EXTRA_CA_CERTS"), config.get("cafile")]))
    certificates = [Path(file).read_bytes() for file in files if Path(file).is_file()]
    if not config.get("cafile") and (inline := config.get("ca")):
        certificates += [text.encode() for text in ([inline] if isinstance(inline, str) else inline)]
    variables = {name: value for name, value in os.environ.items() if name.lower() in _PROXY_VARIABLES}
    return NpmSettings("".join(lines), variables, b"\n".join(certificates))


def _npm_config() -> dict[str, Any]:
    """npm leaves tokens out of this list. A host without npm can still set npm_config_* variables."""
    prefix = "npm_config_"
    config: dict[str, Any] = {
        name.lower().removeprefix(prefix).replace("_", "-"): value
        for name, value in os.environ.items()
        if name.lower().startswith(prefix)
    }
    try:
        env = host_environment()
    except UsageError:
        return config
    with scratch_folder() as empty:
        listed = output_of(["npm", "config", "list", "--json"], empty, env)
    config |= json.loads(listed or "{}")
    # npm leaves out every value that has a login in it.
    if listed and (hidden := [key for key in ("registry", "proxy", "https-proxy") if key not in config]):
        raise NoContainersError(f"npm does not show its `{hidden[0]}`, which has a login", "Use --builder local.")
    return config
