"""What a check takes from the folder that an earlier one kept."""

import pytest

from tests.support import write_files

APP = {
    "dist/index.html": "<!doctype html><button onclick=this.after(1)>Add</button><a href=/other.html>Other</a>",
    "dist/other.html": "<!doctype html><h1>Other</h1>",
    "flow.yaml": "steps: [click: {role: button, name: Add}]",
}


@pytest.mark.slow
def test_a_check_that_does_not_crawl_tells_nothing_of_a_kept_crawl(check, tmp_path, harmless):
    write_files(tmp_path, APP)
    crawled = check("dist", "--subject", harmless, "--keep", "kept")
    written = check("dist", "--subject", harmless, "--keep", "kept", "--flow", "flow.yaml")
    assert (crawled.code, written.code) == (0, 0), crawled.output + written.output
    assert [len(each.summary["coverage"]["pages"]) for each in (crawled, written)] == [2, 1]
    assert written.summary["coverage"].get("controls") is None
