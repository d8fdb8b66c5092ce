import json
import shlex
import subprocess
from pathlib import Path

import pytest

from compatctl.builders.esbuild import ESBUILD_VERSION, esbuild_program
from compatctl.builders.local import LocalBuilder
from compatctl.builders.node import host_node
from tests.genclass.site import PACKAGE, SUBJECT

MANIFEST = json.loads((PACKAGE / "package.json").read_text())
ENTRIES = {path: files for path, files in MANIFEST["exports"].items() if path != "./package.json"}
TSC = Path(__file__).parents[2] / "node_modules/typescript/bin/tsc"


def test_the_script_tag_bundle_is_current():
    _npx, _yes, tool, *flags, outfile = shlex.split(MANIFEST["scripts"]["bundle"])
    assert tool == f"esbuild@{ESBUILD_VERSION}"
    builder = LocalBuilder()
    fresh = subprocess.check_output([esbuild_program(builder.platform, builder), *flags], cwd=PACKAGE)
    committed = (PACKAGE / outfile.removeprefix("--outfile=")).read_bytes()
    assert fresh == committed, "run `npm run bundle` in subjects/standin/package"


def test_it_has_the_files_that_it_and_the_adapter_name():
    names = [*(file for each in ENTRIES.values() for file in each.values()), *SUBJECT.required_files[MANIFEST["name"]]]
    assert [name for name in names if not (PACKAGE / name).is_file()] == []


@pytest.mark.parametrize(("module", "resolution"), [("preserve", "bundler"), ("nodenext", "nodenext")])
def test_typescript_finds_the_types_of_every_entry(installed, module, resolution):
    imports = [f'export * as entry{n} from "{MANIFEST["name"]}{path[1:]}";' for n, path in enumerate(ENTRIES)]
    use = 'import runtime from "@genclass/runtime/auto";\n// @ts-expect-error\nruntime.mode satisfies number;'
    (installed / "use.mts").write_text("\n".join([*imports, use]))
    flags = ["--noEmit", "--strict", "--module", module, "--moduleResolution", resolution]
    checked = subprocess.run([host_node(), TSC, *flags, "use.mts"], cwd=installed, capture_output=True, text=True)
    assert (checked.returncode, checked.stdout) == (0, "")


def test_it_is_inert_on_the_server(installed):
    script = """
        const before = [fetch, setTimeout];
        const { default: runtime } = await import("@genclass/runtime/auto/heal");
        const untouched = before[0] === fetch && before[1] === setTimeout;
        const added = Object.keys(globalThis).filter((key) => key.startsWith("__"));
        console.log(JSON.stringify([runtime.status.state, runtime.mode, runtime.stores(), untouched, added]));
    """
    output = subprocess.check_output([host_node(), "--input-type=module", "-e", script], cwd=installed)
    assert json.loads(output) == ["off", "observe", [], True, []]
