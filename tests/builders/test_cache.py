import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from compatctl.builders.cache import STAMP, cache_key, cached
from compatctl.builders.clean import clean
from compatctl.errors import UsageError
from tests.builders.support import REPOSITORY, build, make_app, write

KEY = cache_key("test")
USE_ONE_ENTRY_AND_FILL_ANOTHER = """
from compatctl.builders.cache import cache_key, cached
print(cached("used", cache_key(1), lambda into: (into / "a").touch()), flush=True)
cached("filling", cache_key(2), lambda into: (print(into, flush=True), input()))
"""


def fill(into):
    (into / "a.txt").write_text("whole")


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: (entry / STAMP).unlink(),
        lambda entry: (entry / STAMP).write_text('{"app/ind'),
        lambda entry: (entry / "content/app/index.html").write_text(""),
        lambda entry: (entry / "content/app/index.html").unlink(),
    ],
)
def test_a_half_written_entry_is_built_again(tmp_path, local, damage):
    app = make_app(tmp_path / "app", {"index.html": "whole"})
    damage(build(app, local).folder.parents[1])
    again = build(app, local)
    assert not again.cached
    assert (again.folder / "index.html").read_text() == "whole"


def test_a_full_disk_is_named_and_leaves_no_entry(empty_cache):
    def fill_a_full_disk(into):
        (into / "a.txt").write_text("part")
        Path("/dev/full").write_text("rest")

    with pytest.raises(UsageError, match="The disk is full"):
        cached("test", KEY, fill_a_full_disk)
    assert list(empty_cache.rglob("a.txt")) == []
    assert (cached("test", KEY, fill) / "a.txt").read_text() == "whole"


def test_a_cache_that_cannot_be_written_says_what_to_set(empty_cache):
    empty_cache.write_text("a file")
    with pytest.raises(UsageError, match="COMPATCTL_CACHE"):
        cached("test", KEY, fill)


def test_an_entry_wanted_by_many_is_filled_once(empty_cache):
    fills = []
    with ThreadPoolExecutor(8) as pool:
        folders = set(pool.map(lambda _: cached("test", KEY, fills.append), range(8)))
    assert len(fills) == len(folders) == 1


def test_clean_spares_a_living_run_and_other_files(empty_cache):
    unused = cached("test", KEY, fill)
    write(empty_cache, {"entries/mine.txt": "", "scratch/mine/a.txt": ""})
    command = [sys.executable, "-c", USE_ONE_ENTRY_AND_FILL_ANOTHER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=REPOSITORY) as run:
        used, filling = (Path(run.stdout.readline().strip()) for _ in range(2))
        clean(print)
        assert (unused.exists(), used.exists(), filling.exists()) == (False, True, True)
        run.kill()
    clean(print)
    assert (used.exists(), filling.exists()) == (False, False)
    assert (empty_cache / "entries/mine.txt").exists()
    assert (empty_cache / "scratch/mine/a.txt").exists()
