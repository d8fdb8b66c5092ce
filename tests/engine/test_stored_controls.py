import gzip
import json
import os
from types import SimpleNamespace

import pytest

from compatctl.browser.installed import find_browser
from compatctl.builders.cache import CONTROLS, HISTORY
from compatctl.engine.reuse import sample_of
from compatctl.records.trial import TrialRecord
from compatctl.store import controls
from compatctl.store.controls import ControlStore
from tests.support import compatctl, run, write_files, write_subject

FILES = {
    "matrix.yaml": "{apps: [site], seeds: 3}",
    "apps/site/app.yaml": "{static: ., entry: index.html, ready: button}",
    "apps/site/index.html": "<!doctype html><button onclick=this.append(this.id)>Count</button>",
    "scenarios/one.yaml": "{apps: [site], steps: [click: button]}",
    "scenarios/two.yaml": "{apps: [site], steps: [{click: button, times: 2}]}",
}


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def again(tmp_path, cache):
    """Runs with a store that a first run has filled."""
    env = {"COMPATCTL_STORE_CONTROLS": "on", "COMPATCTL_CACHE": str(cache)}
    write_files(tmp_path, FILES)
    for name, entry in (("idle", "export {};"), ("other", "self.other = 1;")):
        write_subject(tmp_path / "subjects" / name, entry)
    write_subject(tmp_path / "subjects/renames", "onclick = ({ detail }) => (document.title += detail);")

    def call(subject, *flags, **more):
        out = tmp_path / f"run-{len(list(tmp_path.glob('run-*')))}"
        return run(out, "--subject", subject, *flags, cwd=tmp_path, env=env | more)

    if not list(cache.glob(f"{CONTROLS}/*")):
        first = call("idle")
        assert (first.code, first.summary["trials"]["reused"]) == (0, 0), first.output
    return call


def reused(ran):
    assert ran.code == 0, ran.output
    return ran.summary["trials"]["reused"]


def test_another_subject_reuses_all_but_the_sample_and_a_seed_that_changes_nothing_runs_once(again):
    ran = again("other")
    assert (reused(ran), ran.summary["trials"]["planned"], len(ran.trials)) == (2, 6, 6)
    assert "| Trials reused | 2 " in (ran.folder / "RESULTS.md").read_text()
    assert "2 of its controls" in compatctl("report", ran.folder, "--check").stdout
    assert reused(again("other", "--fresh-controls")) == 0


def test_a_change_to_the_app_a_scenario_or_the_browser_makes_them_unusable(again, tmp_path):
    write_files(tmp_path, {"apps/site/more.txt": ""})
    assert reused(again("idle")) == 0
    write_files(tmp_path, {name: text.replace("]}", ", wait: 1]}") for name, text in FILES.items() if "scen" in name})
    assert reused(again("idle")) == 0
    shim = f'#!/bin/sh\n[ "$1" = --version ] && exec echo 999.0\nexec {find_browser("chromium").executable} "$@"'
    (write_files(tmp_path, {"newer": shim}) / "newer").chmod(0o755)
    assert reused(again("idle", COMPATCTL_CHROMIUM=str(tmp_path / "newer"))) == 0
    assert reused(again("idle")) == 2


def test_a_change_to_the_harness_changes_every_key(tmp_path, monkeypatch):
    def key(observer):
        write_files(tmp_path, {"browser/js/observer.js": observer})
        controls.harness_hash.cache_clear()
        return controls.record_key(SimpleNamespace(key="spec"), "build", "1.0")

    monkeypatch.setattr(controls, "__file__", str(tmp_path / "store/controls.py"))
    assert key("a") == key("a") != key("b")
    controls.harness_hash.cache_clear()


def test_wrong_controls_convict_nobody_and_are_dropped(again, cache):
    def contents():
        return {file: gzip.decompress(file.read_bytes()) for file in cache.glob(f"{CONTROLS}/*")}

    for file, content in contents().items():
        file.write_bytes(gzip.compress(content.replace(b"Count", b"Wrong")))
    ran = again("idle")
    assert (reused(ran), "is dropped" in ran.output) == (0, True)
    assert not any("Wrong" in json.dumps(each) for each in ran.trials)
    assert reused(again("idle")) == 2


def test_a_fault_that_the_last_run_confirmed_takes_two_attempts_and_a_new_one_takes_all(again, tmp_path):
    def attempts(entry, *flags):
        write_subject(tmp_path / "subjects/growing", entry)
        ran = again("growing", "--scenarios", "one", "--seeds", 1, *flags)
        assert ran.code == 1, ran.output
        assert sum(not each.get("is_reused") and "/off" in each["id"] for each in ran.trials) >= 2
        return max(each["attempt"] for each in ran.trials)

    renames = "onclick = () => (document.title = 'Mine');"
    assert attempts(renames) > 2
    assert attempts(f"{renames} self.version = 2;") == 2
    assert attempts(renames, "--fresh-controls") > 2
    assert attempts(f"{renames} onmousedown = ({{ target }}) => target.append('!');") > 2


def test_a_failure_rests_on_fresh_controls_and_runs_first_next_time(again, tmp_path, cache):
    write_subject(tmp_path / "subjects/late", "let n = 0; onclick = () => n++ && (document.title = 'Mine');")
    ran = again("late")
    assert (ran.code, [each["id"] for each in ran.trials if each.get("is_reused") and "/two/" in each["id"]]) == (1, [])
    assert {each["group"] for each in again("late", "--fail-fast").trials} == {"site/default/two/1"}
    for file in cache.glob(f"{HISTORY}/*"):
        file.write_text(json.dumps({"trial_seconds": {"site/default/one": 100, "site/default/two": 100}}))
    env = {"COMPATCTL_CACHE": str(cache)}
    assert "About 10 min" in compatctl("plan", "--subject", "late", "--workers", 1, cwd=tmp_path, env=env).stdout
    assert compatctl("clean", env=env).returncode == 0
    assert [*cache.glob(f"{CONTROLS}/*"), *cache.glob(f"{HISTORY}/*")] == []


def test_the_store_keeps_to_its_limit_and_survives_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPATCTL_CACHE", str(tmp_path))
    record = TrialRecord(id="a", group="g", attempt=1, clock="virtual", ending="completed")
    (store := ControlStore()).put("size", record)
    size = (file := next(tmp_path.glob("*/size*"))).stat().st_size
    file.write_bytes(file.read_bytes()[:-5])
    assert store.get("size", TrialRecord) is None
    store = ControlStore(most_bytes=2 * size)
    for age, key in enumerate(("new", "used", "old")):
        store.put(key, record)
        os.utime(next(tmp_path.glob(f"*/{key}*")), (0, 4_000_000_000 - age if key == "new" else 10 - age))
    assert store.get("used", TrialRecord) == record
    store.trim()
    assert sorted(each.name for each in tmp_path.glob("*/*")) == ["new.json.gz", "used.json.gz"]


@pytest.mark.parametrize("count", [2, 19, 20, 21, 200])
def test_every_group_comes_into_some_days_sample(count):
    groups = [SimpleNamespace(id=number) for number in range(count)]
    samples = [sample_of(groups, "plan", day) for day in range(200)]
    assert set().union(*samples) == set(range(count))
    assert all(1 <= len(each) <= count / 20 + 1 for each in samples)
