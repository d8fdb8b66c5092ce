"""Made-up runs of real apps, and records whose steps have pictures."""

import base64
import io

from PIL import Image

from compatctl.plan.plan import RULES
from compatctl.records.page import Observation
from compatctl.records.summary import CheckCommand, ControlCounts, Difference, KeyCounts, Reach, RealApp, Writes
from compatctl.report.context import ReportContext
from tests.report.made_up import PASS, boot, cell, failing, record, summary

FLOW = "app/default/crawl-1/default"
STEPS = ("loading the page", 'click the link "Cart"', "press Escape", 'click the button "Save"', "the last step")
TOTAL = Difference(facet="dom", locator="total", control="12.50", subject="0.00", step=3, after=f"step 3, {STEPS[3]}")
ARGUMENTS = ("localhost:3000", "--subject", "lib", "--start", "npm run 'my app'")


def app(name="app", **fields):
    measured = {
        "pages": ("/", "/cart"),
        "controls": ControlCounts(used=41, seen=56),
        "app_code": 0.58,
        "subject_code": 0.71,
        "keys": KeyCounts(compared=18211, varying=14),
        "writes": Writes(),
    }
    return RealApp(name=name, **measured | fields)


def run_of(apps, *cells, coverage=None, **fields):
    """Its coverage is that of its first app."""
    defaults = {
        "boot": [boot(app=each.name) for each in apps],
        "rules": RULES,
        "promises": {"default": "transparent"},
        "titles": {"scenario:crawl-1": "Open the cart and save"},
    }
    run = summary(*cells, real_apps=apps, **defaults | fields)
    reach = {name: getattr(apps[0], name) for name in Reach.model_fields} | {"preset": "real-apps", "seeds": 1}
    return run.model_copy(update={"coverage": run.coverage.model_copy(update=reach | (coverage or {}))})


def check_of(*cells, own=None, arguments=ARGUMENTS, backend="recorded once and replayed", **fields):
    check = CheckCommand(target="http://localhost:3000", backend=backend, steps=3, tests=0, command=arguments)
    return run_of([own or app()], *(cells or [cell(FLOW, {1: PASS})]), check=check, **fields)


def failed_flow(*differences, name=FLOW):
    shown = differences or (TOTAL,)
    return cell(name, {1: failing(*(each.name for each in shown))}, shown)


def jpeg(colour):
    saved = io.BytesIO()
    Image.new("RGB", (560, 350), colour).save(saved, "JPEG")
    return base64.b64encode(saved.getvalue()).decode()


def pictured(mode, pictures, steps=STEPS, flow="crawl-1", **fields):
    """A step without a picture looks as the one before it."""
    seen = [
        Observation(
            after=after, document=1, picture=picture, page={"address": f"http://localhost:3000/{'cart' if at else ''}"}
        )
        for at, (after, picture) in enumerate(zip(steps, pictures, strict=True))
    ]
    return record(id=f"app/default/{flow}/{mode}/1", group=f"app/default/{flow}/1", steps=seen, **fields)


def context_with(*records):
    def of_evidence(evidence):
        by_id = {each.id: each for each in records}
        return by_id.get(evidence.control), by_id.get(evidence.trial)

    return ReportContext(records=of_evidence, pictured=lambda group: [each for each in records if each.group == group])
