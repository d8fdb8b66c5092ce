"""Everything that a subject adds to one app's build."""

import json
import posixpath
from collections.abc import Callable
from pathlib import Path

from compatctl.builders.builder import Builder, BuilderError, OnLog, Workspace, builder_identity
from compatctl.builders.cache import cache_key, cached, scratch_folder
from compatctl.builders.dependencies import BuildFailedError, install_subject_packages
from compatctl.builders.esbuild import BUNDLE_FLAGS, ESBUILD_VERSION, SCRIPTS, put_esbuild
from compatctl.builders.files import copy_files, read_json_object
from compatctl.builders.hashing import hash_files
from compatctl.builders.injection import is_html, runs_no_script_while_parsed, with_import, with_script_tag
from compatctl.builders.locks import LOCK_FILE, peers_only
from compatctl.builders.logs import describe_failure, machine_trouble
from compatctl.builders.snapshot import PackedSubject, entry_files, install_files
from compatctl.definitions.catalog import AppSource

FOLDER = "compat-subject"
SUBJECT_SCRIPT = f"{FOLDER}.js"
_NEIGHBOUR_FOLDER = "compat-neighbour"
NEIGHBOUR_SCRIPT = f"{_NEIGHBOUR_FOLDER}.js"
_STRICT = '"use strict";'
_SCRIPT_FLAGS = ("--format=iife", "--minify", "--loader:.css=empty", f"--banner:js={_STRICT}")
"""Not --keep-names: it puts calls of a helper into functions, which then fail where their text is run in a worker."""
_MAP_FLAGS = ("--sourcemap=external", "--sources-content=false")
_FOR_A_NEIGHBOUR = "import SOURCE;\n"
_AS_A_MODULE = 'import "./before.js";\nimport SOURCE;\nimport "./after.js";\n'
"""The marks around it tell what the subject did."""
_AS_A_SCRIPT = _AS_A_MODULE.replace("SOURCE", "* as entry from SOURCE") + "globalThis.__compat?.entries?.push(entry);\n"
_RECIPE = (_SCRIPT_FLAGS, _MAP_FLAGS, _AS_A_SCRIPT)
_DROP_SHARED_PEERS = """folder=$1; shift; for name; do
  if [ -e "node_modules/$name/package.json" ]; then rm -rf "$folder/node_modules/$name" || exit; fi
done"""


class Addition:
    def __init__(self, app: AppSource, packed: PackedSubject, builder: Builder, *, is_neighbour: bool = False) -> None:
        self._is_neighbour, self._folder = is_neighbour, _NEIGHBOUR_FOLDER if is_neighbour else FOLDER
        self._script = f"{self._folder}.js"
        self._app = app.definition
        self._builder = builder
        self._script_tag = packed.definition.script_tag if is_html(self._app.entry) else None
        self._install = install_files(packed, app.id)
        self._entry, sources = entry_files(packed, app.id)
        self._files = (
            self._install
            | {f"source/{name}": path for name, path in sources.items()}
            | {name: SCRIPTS / name for name in ("before.js", "after.js")}
        )

    def inputs(self) -> object:
        """All that enters the build, for its key."""
        inputs = self._script_tag or [self._entry, hash_files(self._files), ESBUILD_VERSION, _RECIPE]
        return [self._folder, inputs] if self._is_neighbour else inputs

    def add(self, workspace: Workspace, staged: Path, on_log: OnLog) -> None:
        """Call this after the app's own install, which must never see the subject."""
        entry = self._app.entry
        if self._script_tag:
            address = self._script_tag
            self._edit_entry(workspace, staged, lambda page: with_script_tag(page, address))
        elif is_html(entry):
            workspace.put(self.classic_script(on_log), posixpath.join(posixpath.dirname(entry), self._script))
            self._edit_entry(workspace, staged, self._with_own_tag)
        else:
            self._put_folder(workspace, on_log)
            self._share_peers(workspace)
            upward = "../" * posixpath.normpath(entry).count("/") or "./"
            self._edit_entry(workspace, staged, lambda source: with_import(source, f"{upward}{self._folder}/entry.js"))

    def complete(self, built: Path, on_log: OnLog) -> None:
        """A bundler leaves a classic script's tag in the page, but does not copy its file."""
        if is_html(self._app.entry) and not self._script_tag and self._app.static:
            made = self.classic_script(on_log).parent
            copy_files({file.name: file for file in made.glob(f"{self._script}*")}, built / self._app.static)

    def _with_own_tag(self, page: str) -> str:
        """Like a module, it finds the document parsed."""
        return with_script_tag(page, f"/{self._script}", is_deferred=runs_no_script_while_parsed(page))

    def _edit_entry(self, workspace: Workspace, staged: Path, edit: Callable[[str], str]) -> None:
        for name in dict.fromkeys(map(posixpath.normpath, (self._app.entry, *self._app.pages))):
            file = staged / name
            file.write_bytes(edit(file.read_bytes().decode(errors="surrogateescape")).encode(errors="surrogateescape"))
            workspace.put(file, name)

    def _put_folder(self, workspace: Workspace, on_log: OnLog) -> None:
        with scratch_folder() as scratch:
            folder = scratch / self._folder
            copy_files(self._files, folder)
            source = json.dumps(f"./source/{self._entry}")
            own = _AS_A_SCRIPT if is_html(self._app.entry) else _AS_A_MODULE
            entry = _FOR_A_NEIGHBOUR if self._is_neighbour else own
            (folder / "entry.js").write_text(entry.replace("SOURCE", source))
            workspace.put(folder, self._folder)
        install_subject_packages(workspace, self._folder, self._install, self._builder, on_log)

    def _share_peers(self, workspace: Workspace) -> None:
        """Without a copy of its own, the subject finds the app's one folder up."""
        if LOCK_FILE in self._install and (peers := peers_only(read_json_object(self._install[LOCK_FILE]))):
            finished = workspace.run(["sh", "-c", _DROP_SHARED_PEERS, "sh", self._folder, *peers])
            if not finished.ok:
                raise BuilderError(describe_failure("Sharing the app's packages", finished, workspace.root))

    def classic_script(self, on_log: OnLog) -> Path:
        def fill(into: Path) -> None:
            with self._builder.workspace() as workspace:
                self._put_folder(workspace, on_log)
                flags = [*_SCRIPT_FLAGS, *_MAP_FLAGS, "--metafile=meta.json"]
                esbuild = put_esbuild(workspace, self._builder)
                command = [esbuild, f"{self._folder}/entry.js", *BUNDLE_FLAGS, *flags, f"--outfile={self._script}"]
                finished = workspace.run(command, on_log=on_log)
                if not finished.ok:
                    error = BuilderError if machine_trouble(finished) else BuildFailedError
                    raise error(describe_failure("Bundling the subject as a classic script", finished, workspace.root))
                for name in (self._script, f"{self._script}.map", "meta.json"):
                    workspace.take(name, into / name)
            # Modules are strict, but a CommonJS file that does not say so may need the old rules.
            if any(each.get("format") == "cjs" for each in read_json_object(into / "meta.json")["inputs"].values()):
                script = into / self._script
                script.write_bytes(script.read_bytes().removeprefix(_STRICT.encode()))

        key = cache_key(self.inputs(), builder_identity(self._builder))
        return cached("script", key, fill, self._builder.stopped) / self._script
