"""What there is to run, and what a plan runs, as tables."""

from collections import defaultdict
from collections.abc import Sequence

from tabulate import tabulate

from compatctl.definitions.axes import READY_MADE_AXES
from compatctl.definitions.catalog import Catalog
from compatctl.plan.plan import Row
from compatctl.plan.selection import applies
from compatctl.plan.trials import Group


def list_catalog(catalog: Catalog) -> str:
    catalog.sound()
    subjects = {name: catalog.subject(name).definition for name in catalog.subject_files}

    def scenarios_of(app: str, layer: str) -> str:
        return " ".join(
            name for name in catalog.scenarios if applies(catalog, Row(app=app, layer=layer, scenario=name))
        )

    axes = READY_MADE_AXES | {axis: values for each in subjects.values() for axis, values in each.axes.items()}
    tables: dict[tuple[str, ...], list[tuple[str, ...]]] = {
        ("app", "layer", "scenarios"): [
            (name, layer, scenarios_of(name, layer)) for name, app in catalog.apps.items() for layer in app.layers
        ],
        ("scenario", "title"): [(name, source.definition.title) for name, source in catalog.scenarios.items()],
        ("subject", "modes", "axes"): [(name, " ".join(s.modes), " ".join(s.axes)) for name, s in subjects.items()],
        ("axis", "values"): [(axis, " ".join(values)) for axis, values in axes.items()],
    }
    presets = dict.fromkeys(name for file, _ in catalog.matrices for name in file.presets)
    shown = [tabulate(rows, headers, disable_numparse=True) for headers, rows in tables.items()]
    return "\n\n".join([*shown, f"presets: {' '.join(presets)}"])


def list_trials(groups: Sequence[Group]) -> str:
    by_layer: dict[tuple[str, str], list[Group]] = defaultdict(list)
    for group in groups:
        by_layer[group.row.app, group.row.layer] += [group] * (group.kind == "matrix")
    rows = [
        (*layer, " ".join(dict.fromkeys(group.row.scenario for group in own)), sum(len(group.trials) for group in own))
        for layer, own in by_layer.items()
        if own
    ]
    return tabulate(rows, ("app", "layer", "scenarios", "trials")) + "\n" if rows else ""
