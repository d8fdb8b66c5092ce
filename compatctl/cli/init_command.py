"""init."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from compatctl.cli.output import show
from compatctl.errors import UsageError


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write into.")] = Path()) -> None:
    """Write an editable matrix.yaml, examples of each definition, and JSON Schemas. No file is overwritten."""
    from compatctl.starter.files import schemas, templates

    files, generated = templates(), schemas()
    _require_folders(folder, [*files, *generated])
    for name, text in (files | generated).items():
        path = _existing_spelling(folder / name)
        if _create(path, text):
            show(f"wrote  {path}")
        elif name in generated and path.is_file() and path.read_bytes() != text.encode():
            show(f"kept   {path} (it differs from this version's; delete it and run init again to renew it)")
        else:
            show(f"kept   {path}")
    move = "" if folder.resolve() == Path.cwd() else f"cd {shlex.quote(str(folder))} && "
    show(f"\nEdit matrix.yaml, and rename an _example to use it. Then:\n  {move}compatctl run --preset smoke")


def _require_folders(folder: Path, names: list[str]) -> None:
    for parent in sorted({parent for name in names for parent in (folder / name).parents}):
        if parent.exists() and not parent.is_dir():
            raise UsageError(f"{parent} is a file, where init needs a folder. Name another folder.")


def _existing_spelling(path: Path) -> Path:
    """A new matrix.yaml would hide the user's matrix.yml or Matrix.yaml."""
    spellings = (path.name, path.name.replace(".yaml", ".yml"))
    return next((other for other in sorted(path.parent.glob("*")) if other.name.lower() in spellings), path)


def _create(path: Path, text: str) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        return False
    return True


def register(app: typer.Typer) -> None:
    app.command()(init)
