"""esbuild's own program, fetched like any other package."""

from pathlib import Path

from compatctl.builders.builder import Builder, Workspace
from compatctl.builders.registry import fetch_package

ESBUILD_VERSION = "0.28.2"
SCRIPTS = Path(__file__).parent / "js"
# No tsconfig.json in a folder above may change the result.
BUNDLE_FLAGS = ("--bundle", "--tsconfig-raw={}", "--log-level=error", "--color=false")


def esbuild_program(platform: str, builder: Builder) -> Path:
    return fetch_package(f"@esbuild/{platform}@{ESBUILD_VERSION}", builder) / "bin" / "esbuild"


def put_esbuild(workspace: Workspace, builder: Builder) -> str:
    """Returns the command's name."""
    workspace.put(esbuild_program(builder.platform, builder), "esbuild")
    return f"{workspace.root}/esbuild"
