"""Tar archives. Those that come in are not trusted."""

import os
import shutil
import tarfile
import zlib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath


class BadArchiveError(Exception):
    """The archive is damaged, or reaches outside its folder."""


def unpack(archive: Path, target: Path, *, keep_links: bool = True) -> None:
    """Unpacks the archive's one top-level file or folder as `target`, owned by the caller.

    Links are made last and nothing is written through one, so no order of members can leave `target`.
    """
    links: dict[Path, str] = {}
    try:
        with tarfile.open(archive) as tar:
            for member in tar:
                path = _place(member.name, target)
                if member.isdir():
                    path.mkdir(parents=True, exist_ok=True)
                elif member.isfile():
                    _write(tar, member, path)
                elif member.islnk() and keep_links:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(_place(member.linkname, target), path)
                elif member.issym() and keep_links:
                    links[path] = member.linkname
            # Only reading to the end checks a compressed archive's checksum.
            while tar.fileobj and tar.fileobj.read(1 << 20):
                pass
        _make_links(links, target)
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise BadArchiveError(
            f"it is damaged or not a tar archive ({str(error).splitlines()[0].rstrip(':')})"
        ) from None
    except (FileExistsError, IsADirectoryError, NotADirectoryError):
        raise BadArchiveError("two of its members claim one path") from None
    except OSError as error:
        if error.errno is None:
            raise BadArchiveError(f"it is damaged ({error})") from None
        raise


def link_leading_out(folder: Path) -> str | None:
    """The first link that would not lead to the same file once the folder has moved."""
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in (*folders, *files)):
            if path.is_symlink() and _leads_out(path, folder):
                return path.relative_to(folder).as_posix()
    return None


def write_reproducibly(files: Mapping[str, Path], archive: Path) -> None:
    """Uncompressed, because compressors differ between machines."""
    with tarfile.open(archive, "w", format=tarfile.PAX_FORMAT) as tar:
        for name, path in sorted(files.items()):
            member = tarfile.TarInfo(name)
            member.size = path.stat().st_size
            member.mode = 0o755 if path.stat().st_mode & 0o100 else 0o644
            with path.open("rb") as file:
                tar.addfile(member, file)


def _place(name: str, target: Path) -> Path:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts:
        raise BadArchiveError(f"its member {name!r} lies outside its folder")
    return target.joinpath(*path.parts[1:])


def _write(tar: tarfile.TarFile, member: tarfile.TarInfo, path: Path) -> None:
    source = tar.extractfile(member)
    assert source
    path.parent.mkdir(parents=True, exist_ok=True)
    with source, path.open("wb") as file:
        shutil.copyfileobj(source, file)
    path.chmod(0o755 if member.mode & 0o100 else 0o644)


def _make_links(links: dict[Path, str], target: Path) -> None:
    if target in links:
        raise BadArchiveError("it holds only a link")
    for path in links:
        # Before any link exists, so that a link below another one collides with a real folder.
        path.parent.mkdir(parents=True, exist_ok=True)
    for path, destination in links.items():
        path.symlink_to(destination)


def _leads_out(link: Path, folder: Path) -> bool:
    destination = os.readlink(link)
    written = os.path.normpath(link.parent.relative_to(folder) / destination)
    if os.path.isabs(destination) or written.split("/")[0] == "..":
        return True
    return not Path(os.path.realpath(link)).is_relative_to(folder.resolve())
