"""Finds a suite's configuration and its own Playwright, and makes the command that runs it under ours."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from compatctl.builders.node import host_environment
from compatctl.errors import UsageError

_CONFIGS = [f"playwright.config.{suffix}" for suffix in ("ts", "js", "mts", "mjs", "cts", "cjs")]
LISTING_REPORTER = Path(__file__).with_name("listing.cjs")
_HOOKS = Path(__file__).with_name("hooks.cjs")


@dataclass(frozen=True)
class Suite:
    tests: Path
    config: Path | None
    package: Path

    @staticmethod
    def find(tests: Path) -> "Suite":
        tests = tests.resolve()
        folders = [tests, *tests.parents]
        config = next((folder / name for folder in folders for name in _CONFIGS if (folder / name).is_file()), None)
        packages = (folder / "node_modules" / name for folder in folders for name in ("@playwright/test", "playwright"))
        if not (package := next((each for each in packages if (each / "cli.js").is_file()), None)):
            raise UsageError(f"--playwright: no node_modules above {tests} has @playwright/test. Install it there.")
        return Suite(tests, config, package)

    @property
    def root(self) -> Path:
        return self.config.parent if self.config else self.tests

    def command(self, scratch: Path, settings: Mapping[str, object], *arguments: str) -> list[str]:
        """It writes a configuration that wraps the suite's own, outside the user's folders."""
        library = self.package / ("test.js" if self.package.name == "playwright" else "index.js")
        settings = {**settings, "root": str(self.root), "scratch": str(scratch), "library": str(library)}
        lines = [
            f"import hooks from {json.dumps(_HOOKS.as_uri())};",
            f"hooks.install({json.dumps(settings)});",
            f"const own = await import({json.dumps(self.config.as_uri())});" if self.config else "const own = {};",
            "export default hooks.wrap(own.default?.default ?? own.default ?? {});",
        ]
        (config := scratch / "playwright.config.mjs").write_text("\n".join(lines), "utf-8")
        return ["node", str(self.package / "cli.js"), "test", "--config", str(config), *arguments]

    @property
    def environment(self) -> dict[str, str]:
        return host_environment() | {"FORCE_COLOR": "0"}
