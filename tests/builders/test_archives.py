import io
import tarfile

import pytest

from compatctl.builders.archives import BadArchiveError, link_leading_out, unpack

FILE, SYMLINK, HARD_LINK, PIPE = tarfile.REGTYPE, tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE


def unpacked(tmp_path, members):
    with tarfile.open(tmp_path / "a.tar", "w") as tar:
        for name, kind, link in members:
            member = tarfile.TarInfo(name.format(tmp=tmp_path))
            member.type, member.linkname, member.mode, member.uid = kind, link.format(tmp=tmp_path), 0o6777, 4321
            member.size = 3 if kind == FILE else 0
            tar.addfile(member, io.BytesIO(b"new"))
    unpack(tmp_path / "a.tar", tmp_path / "target")
    return tmp_path / "target"


@pytest.mark.parametrize(
    "members",
    [
        [("top/../outside/kept", FILE, "")],
        [("{tmp}/outside/kept", FILE, "")],
        [("top/link", SYMLINK, "../outside"), ("top/link/kept", FILE, "")],
        [("top/link", SYMLINK, "../outside"), ("top/link/other", SYMLINK, "anything")],
        [("top/link", SYMLINK, "../outside/kept"), ("top/link", FILE, "")],
        [("top/link", HARD_LINK, "{tmp}/outside/kept")],
        [("top", SYMLINK, "outside"), ("top/kept", FILE, "")],
    ],
)
def test_nothing_is_written_outside_the_target(tmp_path, members):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/kept").write_text("old")
    with pytest.raises(BadArchiveError):
        unpacked(tmp_path, members)
    assert [(path.name, path.read_text()) for path in (tmp_path / "outside").iterdir()] == [("kept", "old")]


def test_inner_links_stay_and_special_files_owners_and_modes_go(tmp_path):
    members = [("top/a", FILE, ""), ("top/bin/b", SYMLINK, "../a"), ("top/c", HARD_LINK, "top/a"), ("top/d", PIPE, "")]
    target = unpacked(tmp_path, members)
    assert [(target / name).read_text() for name in ("a", "bin/b", "c")] == ["new"] * 3
    assert not (target / "d").exists()
    assert (target / "a").stat().st_mode & 0o7777 == 0o755
    assert (target / "a").stat().st_uid == tmp_path.stat().st_uid
    assert link_leading_out(target) is None


@pytest.mark.parametrize("destination", ["{tmp}/target/a", "../target/a", "../a.tar", "here/here/../a.tar"])
def test_a_link_that_leads_out_is_found(tmp_path, destination):
    target = unpacked(tmp_path, [("top/a", FILE, ""), ("top/here", SYMLINK, "."), ("top/link", SYMLINK, destination)])
    assert link_leading_out(target) == "link"
