"""A trial must meet a shared model as it would meet one in its own page."""

import json

import pytest
import pytest_asyncio

from compatctl.backend.cdn import make_certificate
from compatctl.browser.scripts import script_call
from compatctl.builders.materials import Materials, SubjectFiles
from compatctl.definitions.base import merged
from compatctl.plan.spec import LoadedSubject
from compatctl.trial.model_host import ModelHost
from tests.genclass.conftest import CDN_HOST
from tests.genclass.site import SOURCE, SPYING, SUBJECT

pytestmark = pytest.mark.asyncio(loop_scope="module")

LOADED = LoadedSubject(hash="standin", definition=SUBJECT, config=merged(SUBJECT.config, SUBJECT.model.config))


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def host(site):
    script = SOURCE.path("model", SUBJECT.model.host).read_text()
    files = SubjectFiles(snapshot=site.bundle, mounts=site.mounts, model_host=script)
    started = ModelHost(Materials(subjects={LOADED.hash: files}), make_certificate([CDN_HOST]))
    yield started
    await started.stop()


async def sharing(visit, status):
    """A page whose questions wait in `asked`, each with its number."""
    channel = "; globalThis.asked = []; globalThis.carry = (text) => asked.push(JSON.parse(text));"
    return await visit(before=SPYING + channel + script_call("shared-model", "shareModel", "carry", status, False))


async def test_the_host_runs_the_model_in_a_worker(host):
    assert (await host.status(LOADED))["worker"] is True


async def test_a_host_without_a_worker_is_not_said_to_block_the_trials_page(visit):
    assert (await (await sharing(visit, {"state": "ready", "worker": False})).report()).worker is True


async def test_earlier_answers_do_not_change_the_status_that_a_trial_starts_with(host):
    first = await host.status(LOADED)
    assert "value" in json.loads(await host.answer(json.dumps({"state": "a question"})))
    assert await host.status(LOADED) == first
    assert first["latency"]["source"] == "warmup"


async def test_the_code_of_the_models_error_reaches_the_runtime(host, visit, site):
    page, query, lengths = await sharing(visit, await host.status(LOADED)), "x" * 3000, []
    for _ in range(2):
        await page.page.evaluate(f"void fetch('/api/{query}')")
        await site.answer(f"GET /api/{query}", 500)
        await page.until("asked.length > 0")
        number, question = await page.page.evaluate("asked.shift()")
        lengths.append(len(json.loads(question)["state"]))
        await page.page.evaluate("(told) => __compatSharedModel.hear(...told)", [number, await host.answer(question)])
    assert lengths[0] > len(query) > lengths[1]
    await page.until("__compatProbe.report().decisions === 1")
