"""What the workflows rely on, since they cannot be run here."""

from pathlib import Path

import pytest
import yaml


def jobs_of(name):
    return yaml.safe_load((Path(__file__).parents[2] / f".github/workflows/{name}.yml").read_text())["jobs"]


def test_a_shard_that_does_not_pass_keeps_its_controls():
    steps = {each.get("uses", "").partition("@")[0]: each for each in jobs_of("sharded-run")["shard"]["steps"]}
    restore, save = steps["actions/cache/restore"], steps["actions/cache/save"]
    assert "!cancelled()" in save["if"]
    assert save["with"]["path"] == restore["with"]["path"]
    assert f"steps.{restore['id']}.outputs.cache-primary-key" in save["with"]["key"]


@pytest.mark.parametrize("name", ["release", "sharded-run"])
def test_the_release_workflows_need_nothing_else_of_a_repository_that_copies_them(name):
    jobs = jobs_of(name).values()
    assert {job["uses"] for job in jobs if "uses" in job} <= {"./.github/workflows/sharded-run.yml"}
    setting_up = [job["steps"] for job in jobs if "./.github/actions" in str(job)]
    assert setting_up
    for checkout, *_ in setting_up:
        assert "inputs.compatctl-repository" in checkout["with"]["repository"]
        assert "secrets.compatctl-token" in checkout["with"]["token"]


def test_the_slow_tests_run_each_night():
    assert any("make test-all" in step.get("run", "") for step in jobs_of("nightly")["all-tests"]["steps"])
