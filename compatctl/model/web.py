"""Runs an ONNX graph with onnxruntime-web, on one WebAssembly thread in a worker of a real Chromium."""

import asyncio
import base64
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from aiohttp import web
from playwright.async_api import Error as PlaywrightError
from playwright.async_api import async_playwright

from compatctl.errors import UsageError
from compatctl.model.graph import InferenceError, Tensors

SCRIPTS = Path(__file__).parent / "js"
ORT_FILES = ("ort.wasm.bundle.min.mjs", "ort-wasm-simd-threaded.wasm")
DEADLINE_S = 600


@dataclass(frozen=True)
class Pass:
    outputs: Tensors
    milliseconds: float


def run_in_browser(graph: Path, cases: Sequence[Tensors], chromium: Path, ort_web: Path) -> list[Pass]:
    """`ort_web` is the unpacked onnxruntime-web package."""
    files = {name: ort_web / "dist" / name for name in ORT_FILES}
    if missing := [path for path in files.values() if not path.is_file()]:
        raise UsageError(f"{missing[0]} is missing. Run `compatctl clean`, so that onnxruntime-web is fetched again.")
    files |= {"graph.onnx": graph} | {name: SCRIPTS / name for name in ("index.html", "page.js", "worker.js")}
    packed = [{name: _pack(tensor) for name, tensor in feeds.items()} for feeds in cases]
    return [
        Pass({name: _unpack(tensor) for name, tensor in result["outputs"].items()}, result["milliseconds"])
        for result in asyncio.run(_serve_and_run(files, packed, chromium))
    ]


async def _serve_and_run(files: dict[str, Path], cases: object, chromium: Path) -> Any:
    async def answer(request: web.Request) -> web.StreamResponse:
        if (path := files.get(request.match_info["name"])) is None:
            raise web.HTTPNotFound
        is_script = path.suffix in (".js", ".mjs")
        return web.FileResponse(path, headers={"Content-Type": "text/javascript"} if is_script else None)

    app = web.Application()
    app.router.add_get("/{name}", answer)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return await _run_page(f"http://127.0.0.1:{runner.addresses[0][1]}/index.html", cases, chromium)
    finally:
        await runner.cleanup()


async def _run_page(url: str, cases: object, chromium: Path) -> Any:
    async with async_playwright() as playwright:
        try:
            offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
            browser = await playwright.chromium.launch(executable_path=chromium, args=[offline])
        except PlaywrightError as error:
            raise UsageError(f"{chromium} does not start: {_first_line(error)}. Run `compatctl doctor`.") from None
        try:
            page = await browser.new_page()
            await page.goto(url)
            return await asyncio.wait_for(page.evaluate("cases => runCases(cases)", cases), DEADLINE_S)
        except PlaywrightError as error:
            raise InferenceError(f"onnxruntime-web: {_first_line(error)}") from None
        except TimeoutError:
            raise InferenceError(f"onnxruntime-web gave no answer in {DEADLINE_S} s") from None
        finally:
            await browser.close()


def _first_line(error: PlaywrightError) -> str:
    return error.message.partition("\n")[0].removeprefix("Page.evaluate: ")


def _pack(tensor: Any) -> dict[str, object]:
    return {"type": tensor.dtype.name, "dims": list(tensor.shape), "data": base64.b64encode(tensor.tobytes()).decode()}


def _unpack(tensor: dict[str, Any]) -> Any:
    return np.frombuffer(base64.b64decode(tensor["data"]), dtype=tensor["type"]).reshape(tensor["dims"])
