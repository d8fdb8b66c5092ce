import pytest

from compatctl.definitions.catalog import builtin_root, load_catalog
from compatctl.definitions.matrix_file import Preset
from compatctl.plan.selection import select
from compatctl.plan.trials import count_trials
from tests.support import write_files

# The published matrix: each layer's scenarios, and those in which its control is wrong on every seed.
PUBLISHED = {
    "react-vite/state": ("abcdefgh", "ab"),
    "react-vite/tanstack": ("abcdefgh", "b"),
    "react-vite/zustand": ("abcdefgh", "ab"),
    "react-vite/zustand-on": ("abcdefgh", "ab"),
    "react-vite/redux": ("abcdefgh", "ab"),
    "react-vite/apollo": ("abcdefgh", "b"),
    "next-app/state": ("abcdefgh", "ab"),
    "next-app/swr": ("abcdefgh", "b"),
    "vue-vite/pinia": ("abcdefgh", "ab"),
    "sveltekit/stores": ("abcdefgh", "ab"),
    "angular/fetch": ("abcdefgh", "ab"),
    "angular/xhr": ("abcdefgh", "ab"),
    "solid-vite/signals": ("abcdefgh", "b"),
    "plain-html/fetch": ("abcdefgh", "ab"),
    "plain-html/push": ("acdgh", "a"),
}
SHOP = {
    "apps/shop/app.yaml": "{static: ., entry: index.html, ready: body}",
    "apps/shop/index.html": "",
    "scenarios/buy.yaml": "apps: [shop]",
}


def selected(folder, matrix, preset="full", files=SHOP, **flags):
    catalog = load_catalog(write_files(folder, files | {"matrix.yaml": matrix}))
    return select(catalog, catalog.subject("standin").definition, preset, Preset(**flags))


def rows(selection):
    return {f"{row.app}/{row.layer}/{row.scenario}" for row in selection.rows}


def test_the_reference_preset_is_the_published_matrix():
    catalog = load_catalog(builtin_root())
    selection = select(catalog, catalog.subject("standin").definition, "reference")
    assert rows(selection) == {f"{layer}/{name}" for layer, (names, _) in PUBLISHED.items() for name in names}
    assert (len(selection.rows), len(selection.rows) * len(selection.modes)) == (117, 351)
    assert count_trials(selection) == 5850
    assert selection.covers_reference
    for layer, (_, buggy) in PUBLISHED.items():
        app, name = layer.split("/")
        assert catalog.apps[app].layers[name].definition.latent_bugs == tuple(buggy), layer


def test_the_full_preset_adds_three_server_rendered_apps_and_the_widgets(tmp_path):
    full = rows(selected(tmp_path, "", files={}))
    layers = "astro/nanostores", "nuxt/use-fetch", "react-router/loaders"
    assert {row.rpartition("/")[0] for row in full} == {*PUBLISHED, *layers, "widgets/default"}
    assert full >= {f"{layer}/{name}" for layer in layers for name in (*"abcdefgh", "navigation")}


def test_install_routes_run_only_where_they_are_named(tmp_path):
    installs = selected(tmp_path, "{apps: [shop], seeds: 2}", "installs")
    apps = {row.app for row in installs.rows}
    assert (len(apps), installs.seeds) == (17, 1)
    assert {row.app for row in installs.boot_rows} == {app for app in apps if not app.endswith("-dev")}


def test_a_users_selection_leaves_the_reference_whole(tmp_path):
    selection = selected(tmp_path, "{apps: [shop], layers: [default], modes: [heal], seeds: 2}", "reference")
    assert count_trials(selection) == 5850


@pytest.mark.parametrize(("preset", "seeds"), [("full", 3), ("smoke", 1), ("pr", 1)])
def test_a_matrix_of_only_ones_own_app_runs_only_that(tmp_path, preset, seeds):
    selection = selected(tmp_path, "{apps: [shop], seeds: 3}", preset)
    assert rows(selection) == {"shop/default/buy"}
    assert [row.app for row in selection.boot_rows] == ["shop"]
    assert (selection.seeds, selection.covers_reference) == (seeds, False)


@pytest.mark.parametrize("preset", ["smoke", "pr"])
def test_an_unchanged_matrix_keeps_a_presets_rows_and_adds_ones_own(tmp_path, preset):
    builtin = load_catalog(builtin_root())
    plain = select(builtin, builtin.subject("standin").definition, preset)
    unchanged = selected(tmp_path, "", preset, files={})
    assert (rows(unchanged), set(unchanged.boot_rows)) == (rows(plain), set(plain.boot_rows))
    assert rows(selected(tmp_path, "", preset)) == rows(plain) | {"shop/default/buy"}


@pytest.mark.parametrize(
    ("matrix", "expected"),
    [
        ("apps: [vue-vite]", {"vue-vite/pinia/a", "vue-vite/pinia/b", "vue-vite/pinia/d"}),
        ("{apps: {react-vite: [redux], angular: all}, scenarios: [b, c]}", {"react-vite/redux/b"}),
        ("{layers: [pinia, apollo], scenarios: [f, g]}", {"react-vite/apollo/f"}),
        ("presets: {smoke: {apps: [solid-vite], scenarios: [e]}}", {"solid-vite/signals/e"}),
    ],
)
def test_smoke_stays_inside_the_users_selection(tmp_path, matrix, expected):
    assert rows(selected(tmp_path, matrix, "smoke", files={})) == expected


def test_smoke_reaches_ones_own_layer(tmp_path):
    files = {"layers/vue-vite/mine/layer.yaml": "views: [counter]"}
    assert "vue-vite/mine/f" in rows(selected(tmp_path, "", "smoke", files))


def test_flags_win_over_the_preset_and_the_preset_over_the_file(tmp_path):
    matrix = "{seeds: 2, seed_start: 7, apps: {angular: [xhr]}, presets: {mine: {seeds: 4, scenarios: [a]}}}"
    selection = selected(tmp_path, matrix, "mine", apps=("angular",), scenarios=("c",), modes=("off", "heal"))
    assert (rows(selection), selection.modes, selection.seed_range) == ({"angular/xhr/c"}, ("heal",), range(7, 11))


def test_a_flag_can_name_an_axis_that_a_preset_defines(tmp_path):
    matrix = "presets: {mine: {axes: {rate: {low: {config: {rate: 1}}, high: {config: {rate: 9}}}}}}"
    assert selected(tmp_path, matrix).axes == {}
    axes = selected(tmp_path, matrix, axes={"rate": ("high",)}).axes
    assert {value: overlay.config for value, overlay in axes["rate"].items()} == {"high": {"rate": 9}}


def test_an_app_inherits_through_a_chain_whatever_the_names(tmp_path):
    files = SHOP | {
        "apps/a/app.yaml": "{extends: b, start: node server.js}",
        "apps/b/app.yaml": "{extends: shop, packages: {react: 19.10}}",
        "layers/shop/one/layer.yaml": "latent_bugs: [buy]",
    }
    assert rows(selected(tmp_path, "apps: [a]", files=files)) == {"a/one/buy"}
    app = load_catalog(tmp_path).apps["a"]
    assert (app.folder, app.definition.static) == (tmp_path / "apps/shop", None)
    assert app.definition.packages == {"react": "19.10"}


def test_own_definitions_replace_built_in_ones_of_the_same_name(tmp_path):
    files = {
        "Matrix.YML": "seeds: 2",
        "apps/vue-vite/app.yml": "{extends: vue-vite, title: Mine}",
        "scenarios/a.yaml": "{view: search, title: Mine}",
        "subjects/sentry/subject.yaml": "{name: mine, entry: subject.yaml}",
    }
    catalog = load_catalog(write_files(tmp_path, files))
    assert catalog.matrices[1][0].seeds == 2
    assert catalog.apps["vue-vite"].definition.title == catalog.scenarios["a"].definition.title == "Mine"
    assert list(catalog.apps["vue-vite"].layers) == ["pinia"]
    assert catalog.subject("sentry").definition.name == "mine"


def test_scenarios_of_ones_own_are_not_the_reference_whatever_their_names(tmp_path):
    own = (builtin_root() / "scenarios/f.yaml").read_text()
    write_files(
        tmp_path,
        {"scenarios/a.yaml": own, "scenarios/api.graphql": (builtin_root() / "scenarios/api.graphql").read_text()},
    )
    assert not selected(tmp_path, "seeds: 10", "reference").covers_reference
