import json
import re

import jsonschema
import pytest

from compatctl.definitions.catalog import builtin_root, load_catalog
from compatctl.definitions.starter import KINDS, schemas
from compatctl.definitions.yaml_file import read_document
from tests.support import write_files


def schema_errors(kind, data):
    validator = jsonschema.Draft202012Validator(json.loads(schemas()[f"schemas/{kind}.schema.json"]))
    return [error.message for error in validator.iter_errors(data)]


def test_each_file_fits_the_schema_that_it_names(command, tmp_path):
    code, output = command("init", "my folder")
    assert code == 0
    assert "cd 'my folder' && compatctl run --preset smoke" in output
    named = set()
    for path in tmp_path.rglob("*.yaml"):
        schema = path.parent / re.match(r"# yaml-language-server: \$schema=(.*)", path.read_text())[1]
        jsonschema.validate(read_document(path).data, json.loads(schema.read_text()))
        named.add(schema.name.split(".")[0])
    assert named == set(KINDS)


def test_drafts_count_once_they_are_renamed(command, tmp_path):
    command("init")
    assert load_catalog().apps == load_catalog(builtin_root()).apps
    for draft in list(tmp_path.rglob("_example*")):
        draft.rename(draft.with_stem("mine"))
    write_files(tmp_path, {"apps/mine/src/main.js": ""})
    catalog = load_catalog()
    assert "mine" in set(catalog.apps) & set(catalog.scenarios) & set(catalog.apps["react-vite"].layers)
    assert catalog.subject("mine").definition.name == "my-library"


@pytest.mark.parametrize("matrix", ["matrix.yaml", "Matrix.yml"])
def test_no_file_is_overwritten_or_hidden(command, tmp_path, matrix):
    own = {matrix: "seeds: 2", "known.yaml": "# mine", "schemas/app.schema.json": "{}"}
    write_files(tmp_path, own)
    code, output = command("init", ".")
    assert code == 0
    assert {name: (tmp_path / name).read_text() for name in own} == own
    assert [path.name for path in tmp_path.glob("?atrix.*")] == [matrix]
    assert output.count("kept") == 3
    assert "differs from this version's" in output


def test_a_file_in_a_folders_place_stops_init_before_it_writes(command, tmp_path):
    write_files(tmp_path, {"subjects": "mine"})
    code, output = command("init")
    assert (code, [path.name for path in tmp_path.iterdir()]) == (2, ["subjects"])
    assert "subjects is a file" in output


def test_schemas_take_the_built_in_definitions_and_refuse_mistakes():
    patterns = {"matrix": "matrix", "app": "apps/*/app", "layer": "layers/*/*/layer", "scenario": "scenarios/*"}
    for kind, pattern in (patterns | {"subject": "subjects/*/subject"}).items():
        paths = list(builtin_root().glob(f"{pattern}.yaml"))
        assert paths
        assert [error for path in paths for error in schema_errors(kind, read_document(path).data)] == []
    assert not schema_errors("app", {"extends": "react-vite"})
    assert schema_errors("app", {"static": "dist"})
    assert schema_errors("matrix", {"seed": 1})
