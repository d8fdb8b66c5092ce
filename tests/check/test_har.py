"""HAR files as browsers and Playwright save them."""

import json
import zipfile

import pytest

from compatctl.errors import UsageError
from tests.support import write_files

ORIGIN = "https://shop.example"
JSON = {"mimeType": "application/json"}


def entry(path, content, status=200, headers=None, method="GET", **request):
    pairs = [{"name": name, "value": value} for name, value in (headers or {}).items()]
    response = {"status": status, "headers": pairs, "content": content}
    return {"request": {"method": method, "url": ORIGIN + path, **request}, "response": response}


def har(*entries):
    return json.dumps({"log": {"entries": [entry("/", {"mimeType": "text/html", "text": "<p>"}), *entries]}})


@pytest.fixture
def asked(checked, tmp_path):
    async def ask(file, method, address, *, is_crawled=False, **given):
        write_files(tmp_path, {"dist/index.html": ""})
        async with checked("dist", har=file).replay(is_crawled=is_crawled) as page:
            page.step()
            return await page.ask(method, address, **given), page

    return ask


@pytest.mark.parametrize("file", ["saved/visit.har", "visit.zip"])
async def test_bodies_that_are_kept_apart_are_read(asked, tmp_path, file):
    def search(word):
        posted = JSON | {"text": "", "_file": f"ask-{word}.json"}
        return entry("/find", JSON | {"size": -1, "_file": f"{word}.json"}, method="POST", postData=posted)

    files = {"visit.har": har(search("tea"), search("milk"))}
    for word in ("tea", "milk"):
        files |= {f"ask-{word}.json": json.dumps({"for": word}), f"{word}.json": json.dumps([word])}
    write_files(tmp_path / "saved", files)
    with zipfile.ZipFile(tmp_path / "visit.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    answer, _ = await asked(file, "POST", "/find", json={"for": "milk"})
    assert answer.data == ["milk"]


async def test_a_revalidated_answer_has_its_body_and_type(asked, tmp_path):
    write_files(tmp_path, {"a.har": har(entry("/rows", JSON | {"text": "[1]"}, 304, {"ETag": "x"}))})
    answer, _ = await asked("a.har", "GET", "/rows")
    assert (answer.status, answer.headers["Content-Type"], answer.data) == (200, "application/json", [1])


@pytest.mark.parametrize(
    "content",
    [{"size": -1}, {"size": 40}, {"size": 40, "text": ""}, {"size": 3_000_000, "text": "1" * 1_048_576}],
    ids=["size unknown", "no text", "empty text", "cut"],
)
async def test_a_body_that_was_not_saved_whole_is_no_answer(asked, tmp_path, content):
    write_files(tmp_path, {"a.har": har(entry("/rows", JSON | content))})
    answer, page = await asked("a.har", "GET", "/rows")
    assert (answer.status, "GET /rows got no answer" in page.unanswered[0]) == (404, True)


async def test_a_write_of_the_crawl_gets_the_files_answer(asked, tmp_path):
    write_files(tmp_path, {"a.har": har(entry("/rows", JSON | {"text": '{"id": 5}'}, 201, method="POST"))})
    answer, page = await asked("a.har", "POST", "/rows", is_crawled=True)
    assert (answer.status, answer.data, page.held_back) == (201, {"id": 5}, ["POST /rows"])


async def test_each_cookie_is_set_for_the_origin_that_serves_the_app(asked, tmp_path):
    cookies = {"set-cookie": "a=1; Domain=shop.example\nb=2", ":status": "200"}
    write_files(tmp_path, {"a.har": har(entry("/me", JSON | {"text": "{}"}, headers=cookies))})
    answer, _ = await asked("a.har", "GET", "/me")
    assert answer.headers.getall("Set-Cookie") == ["a=1", "b=2"]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (har(entry("/rows", {"_file": "lost.json"})), "lost.json: cannot be read"),
        ('{"log": {"entries": []}}', "it holds no answer"),
        ("{}", "not a HAR file"),
    ],
    ids=["lost body", "empty", "other JSON"],
)
async def test_a_file_that_cannot_serve_is_refused(asked, tmp_path, text, told):
    write_files(tmp_path, {"a.har": text})
    with pytest.raises(UsageError, match=told):
        await asked("a.har", "GET", "/")
