"""Playwright's own code for roles and accessible names, from its fork ivya, bundled as a script for pages."""

from pathlib import Path

from compatctl.builders.builder import Builder, BuilderError
from compatctl.builders.cache import cache_key, cached
from compatctl.builders.esbuild import BUNDLE_FLAGS, ESBUILD_VERSION, put_esbuild
from compatctl.builders.logs import describe_failure
from compatctl.builders.registry import fetch_package

PACKAGE = "ivya@1.8.2"
_NAMES = "getAriaRole, getElementAccessibleName, beginAriaCaches, endAriaCaches"
_ENTRY = f"""import {{ {_NAMES} }} from "./ivya/dist/publicUtils.js";
Object.defineProperty(globalThis, "__compatRoles", {{ value: {{ {_NAMES} }}, configurable: true }});"""


def roles_script(builder: Builder) -> str:
    def fill(into: Path) -> None:
        with builder.workspace() as workspace:
            (into / "entry.js").write_text(_ENTRY)
            workspace.put(into / "entry.js", "entry.js")
            workspace.put(fetch_package(PACKAGE, builder), "ivya")
            flags = (*BUNDLE_FLAGS, "--format=iife", "--minify", "--outfile=roles.js")
            finished = workspace.run([put_esbuild(workspace, builder), "entry.js", *flags])
            if not finished.ok:
                raise BuilderError(describe_failure(f"Bundling {PACKAGE}", finished, workspace.root))
            workspace.take("roles.js", into / "roles.js")

    return (
        cached("script", cache_key(PACKAGE, _ENTRY, ESBUILD_VERSION), fill, builder.stopped) / "roles.js"
    ).read_text("utf-8")
