import subprocess

import pytest
import pytest_asyncio
from aiohttp import web
from playwright.async_api import async_playwright

from compatctl.backend.cdn import make_certificate
from compatctl.browser.installed import find_browser
from compatctl.builders.esbuild import esbuild_program
from compatctl.builders.local import LocalBuilder
from compatctl.builders.materials import Mount
from compatctl.builders.registry import fetch_package
from tests.genclass.site import PACKAGE, SOURCE, SUBJECT, Backend, Visit
from tools.make_test_model import make_test_model

CDN_HOST = "cdn.jsdelivr.net"


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A project with the stand-in in its node_modules, and the adapter's entry."""
    folder = tmp_path_factory.mktemp("installed")
    (folder / "node_modules/@genclass").mkdir(parents=True)
    (folder / "node_modules/@genclass/runtime").symlink_to(PACKAGE)
    (folder / "entry.js").write_text(SOURCE.path("entry", SUBJECT.entry).read_text())
    return folder


@pytest.fixture(scope="session")
def site(installed):
    builder = LocalBuilder()
    flags = ["--bundle", "--minify", "--splitting", "--format=esm", "--outdir=out", "--log-level=error"]
    # The worker too, which Vite and webpack would find by themselves.
    entries = "entry.js", f"worker={PACKAGE / 'dist/worker.js'}"
    subprocess.run([esbuild_program(builder.platform, builder), *entries, *flags], cwd=installed, check=True)
    packages = {"@genclass/runtime": PACKAGE, "onnxruntime-web": fetch_package("onnxruntime-web@1.30.0", builder)}
    mounts = [Mount(entry.url, packages[entry.package], entry.main) for entry in SUBJECT.cdn]
    mounts.append(Mount(SUBJECT.model.url, make_test_model(installed / "model"), inner=SUBJECT.model.folder))
    return Backend(installed / "out", mounts)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser(site):
    certificate = make_certificate([CDN_HOST])
    runner = web.ServerRunner(web.Server(site.handle, handler_cancellation=True), shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=certificate.context).start()
        (_, port), (_, cdn_port) = runner.addresses
        site.origin = f"http://127.0.0.1:{port}"
        flags = [
            f"--ignore-certificate-errors-spki-list={certificate.spki}",
            f"--host-resolver-rules=MAP {CDN_HOST} 127.0.0.1:{cdn_port}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        async with async_playwright() as playwright:
            chromium = await playwright.chromium.launch(executable_path=find_browser("chromium").executable, args=flags)
            yield chromium
            await chromium.close()
    finally:
        await runner.cleanup()


@pytest_asyncio.fixture(loop_scope="module")
async def visit(browser, site):
    """Opens the page. By default performance.now() reads `time`, so no test depends on the machine's speed."""
    site.reset()
    context = await browser.new_context()
    visits = []

    async def open_page(mode="observe", config=None, *, path="/bundled", before="", real_time=False):
        clock = "" if real_time else "globalThis.time = 0; performance.now = () => time;"
        visits.append(Visit(await context.new_page()))
        await visits[-1].load(site.origin + path, mode, config or {}, clock + before)
        return visits[-1]

    yield open_page
    await context.close()
    assert [error for one in visits for error in one.errors] == []
