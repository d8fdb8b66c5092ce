"""Reads what a check has left."""

from pathlib import Path

DOUBLE_SEND = Path(__file__).parents[2] / "examples/double-send"


def differences(ran):
    return {name for cell in ran.cells.values() for name in cell["differences"]}


def last_text(trial):
    def text(child):
        return child if isinstance(child, str) else "".join(map(text, trial["elements"][child].get("children", ())))

    return text(trial["steps"][-1]["document"])


def holders(folder, *secrets):
    """The names of the files that hold any of them."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.name for path in files if any(each.encode() in path.read_bytes() for each in secrets)}
