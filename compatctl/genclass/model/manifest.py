"""Reads a GenClass model folder, and checks it quickly enough to do before every run."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from compatctl.errors import UsageError
from compatctl.genclass.model.settings import calibration_faults, gate_faults
from compatctl.genclass.model.signature import signature_faults
from compatctl.model.graph import can_load_graphs, load_graph
from compatctl.records.provenance import ModelInfo

FORMAT = "genclass-runtime-model/1"
ROLES = ("tokenizer", "calibration", "meta")
FETCH_AGAIN = "Fetch or export the model again."


@dataclass(frozen=True)
class ModelFolder:
    info: ModelInfo
    graph: Path
    """The variant that runs on WebAssembly."""
    files: dict[str, Path]
    """By role."""
    meta: dict[str, Any]
    calibration: dict[str, Any]
    file_count: int
    hashed_count: int
    """How many of the files have a hash in the manifest."""


def quick_check(folder: Path) -> ModelInfo:
    model = read_folder(folder)
    _require_none(gate_faults(model.meta), model.files["meta"])
    _require_none(calibration_faults(model.calibration), model.files["calibration"])
    if can_load_graphs():
        _require_none(signature_faults(load_graph(model.graph)), model.graph)
    return model.info


def read_folder(folder: Path) -> ModelFolder:
    """Checks the manifest, and the place, size and hash of every file that it names."""
    try:
        return _read_folder(folder)
    except OSError as error:
        raise UsageError(f"{error.filename or folder}: cannot be read ({error.strerror}). Check that path.") from None


def _read_folder(folder: Path) -> ModelFolder:
    path = folder / "model.json"
    if not path.is_file():
        nested = folder / "files"
        step = f"Use {nested}." if (nested / "model.json").is_file() else "Name the folder that holds the model."
        raise UsageError(f"{folder}: there is no model.json here. {step}")
    manifest = _read_object(_inside(path, "model.json"))
    variants, roles = manifest.get("variants"), manifest.get("files", {})
    if manifest.get("format", FORMAT) != FORMAT:
        raise UsageError(f"{path}: the format is {manifest['format']!r}. Use a model of format {FORMAT}.")
    if not isinstance(variants, dict) or not variants or not isinstance(roles, dict):
        raise UsageError(f"{path}: `variants` must be a non-empty object, and `files` an object. {FETCH_AGAIN}")
    entries = {f"variants.{name}": _entry(path, f"variants.{name}", entry) for name, entry in variants.items()}
    entries |= {role: _entry(path, f"files.{role}", roles.get(role, f"{role}.json")) for role in ROLES}
    paths = {key: _inside(path, entry["file"]) for key, entry in entries.items()}
    digests = {entry["file"]: _checked_digest(paths[key], entry) for key, entry in entries.items()}
    digests["model.json"] = _checked_digest(path, {})
    on_wasm = [key for key, entry in entries.items() if key not in ROLES and entry.get("provider", "wasm") == "wasm"]
    if not on_wasm:
        raise UsageError(f"{path}: no variant runs on wasm, which the trials use. Fetch the q8 variant.")
    _read_object(paths["tokenizer"])
    version = manifest.get("version")
    return ModelFolder(
        info=ModelInfo(
            name=str(manifest.get("name") or "unnamed"),
            version=None if version is None else str(version),
            hash=hashlib.sha256(json.dumps(digests, sort_keys=True).encode()).hexdigest(),
        ),
        graph=paths["variants.q8" if "variants.q8" in on_wasm else on_wasm[0]],
        files={role: paths[role] for role in ROLES},
        meta=_read_object(paths["meta"]),
        calibration=_read_object(paths["calibration"]),
        file_count=len(entries),
        hashed_count=sum(entry.get("sha256") is not None for entry in entries.values()),
    )


def _entry(manifest: Path, key: str, value: object) -> dict[str, Any]:
    entry = {"file": value} if isinstance(value, str) else value
    if not isinstance(entry, dict) or not isinstance(entry.get("file"), str):
        raise UsageError(f"{manifest}: {key} names no file. {FETCH_AGAIN}")
    return entry


def _inside(manifest: Path, name: str) -> Path:
    path = manifest.parent / name
    if "\\" in name or not name.isprintable() or {"", ".."} & set(name.split("/")):
        raise UsageError(f"{manifest}: {name!r} is not a path inside its folder. Use a relative name without '..'.")
    if not path.is_file():
        raise UsageError(f"{path}: the file is missing, though model.json names it. {FETCH_AGAIN}")
    if not path.resolve().is_relative_to(manifest.parent.resolve()):
        raise UsageError(f"{path}: a link leads outside the model's folder. Replace it with a copy of the file.")
    return path


def _checked_digest(path: Path, entry: dict[str, Any]) -> str:
    size, wanted_size, wanted_hash = path.stat().st_size, entry.get("bytes"), entry.get("sha256")
    if wanted_size is not None and size != wanted_size:
        cause = "truncated" if isinstance(wanted_size, int) and size < wanted_size else "the wrong size"
        raise UsageError(f"{path}: {cause}: it has {size} bytes, and model.json says {wanted_size!r}. {FETCH_AGAIN}")
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if wanted_hash is not None and str(wanted_hash).lower().removeprefix("sha256:") != digest:
        raise UsageError(f"{path}: its sha256 is {digest}, and model.json says {wanted_hash!r}. {FETCH_AGAIN}")
    return digest


def _read_object(path: Path) -> dict[str, Any]:
    def refuse(constant: str) -> None:
        raise ValueError(f"browsers do not read {constant}")

    try:
        value = json.loads(path.read_text(encoding="utf-8-sig"), parse_constant=refuse)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: not valid JSON ({error}). {FETCH_AGAIN}") from None
    if not isinstance(value, dict):
        raise UsageError(f"{path}: not a JSON object. {FETCH_AGAIN}")
    return value


def _require_none(faults: list[str], path: Path) -> None:
    if faults:
        raise UsageError(f"{path}: {'; '.join(faults)}. {FETCH_AGAIN}")
