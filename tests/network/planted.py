"""Small apps with one race each, and for each its correct twin. They share a backend that keeps its data."""

from typing import NamedTuple

from aiohttp import web

CITIES = ["Salem", "Sedona", "Seattle", "Tacoma"]
PAGE = """<!doctype html><meta charset="utf-8"><title>App</title>{markup}<script>
const $ = (selector) => document.querySelector(selector);
const get = async (path) => (await fetch(path)).json();
const send = async (method, path, body) => (await fetch(path, {{ method, body: JSON.stringify(body) }})).json();
const row = (textContent) => Object.assign(document.createElement("li"), {{ textContent }});
const list = (texts) => $("ul").replaceChildren(...texts.map(row));
{script}
</script>"""


class Planted(NamedTuple):
    markup: str
    racing: str
    correct: str
    steps: str

    def page(self, *, is_correct):
        return PAGE.format(markup=self.markup, script=self.correct if is_correct else self.racing)


PLANTED = {
    "stale-search": Planted(
        "<input aria-label=City><ul></ul>",
        """$("input").oninput = async () => list(await get(`/cities?q=${$("input").value}`));""",
        """let last;
        $("input").oninput = () => {
          last?.abort();
          const { signal } = (last = new AbortController());
          fetch(`/cities?q=${$("input").value}`, { signal }).then((answer) => answer.json()).then(list, () => {});
        };""",
        "[{type: sea, into: {label: City}}]",
    ),
    "stale-tab": Planted(
        "<button onclick=show(0)>First</button><button onclick=show(3)>Second</button><p></p>",
        """const show = async (id) => ($("p").textContent = await get(`/city?id=${id}`));""",
        """let wanted;
        async function show(id) {
          const name = await get(`/city?id=${(wanted = id)}`);
          if (wanted === id) $("p").textContent = name;
        }""",
        "[click: {text: First}, click: {text: Second}]",
    ),
    "double-order": Planted(
        "<button>Order</button><ul></ul>",
        """$("button").onclick = async () => list(await send("POST", "/items", "Cup"));""",
        """$("button").onclick = async ({ target }) => {
          target.disabled = true;
          list(await send("POST", "/items", "Cup"));
          target.disabled = false;
        };""",
        "[click: {text: Order}]",
    ),
    "load-overwrites-typing": Planted(
        "<input aria-label=Town>",
        """get("/city?id=0").then((name) => ($("input").value = name));""",
        """let isEdited = false;
        $("input").oninput = () => (isEdited = true);
        get("/city?id=0").then((name) => isEdited || ($("input").value = name));""",
        "[{type: Oslo, clear: true, into: {label: Town}}]",
    ),
    "rows-in-the-answers-order": Planted(
        "<button onclick=add(0)>One</button><button onclick=add(3)>Two</button><ul></ul>",
        """const add = async (id) => $("ul").append(row(await get(`/city?id=${id}`)));""",
        """const add = async (id) => ($("ul").appendChild(row("")).textContent = await get(`/city?id=${id}`));""",
        "[click: {text: One}, click: {text: Two}]",
    ),
    "one-answer-needs-the-other": Planted(
        "<button>Show</button><p></p>",
        """$("button").onclick = () => {
          let names = [];
          get("/cities?q=").then((all) => (names = all));
          // It takes for granted that the first is back by now.
          setTimeout(() => get("/count").then((at) => ($("p").textContent = names[at] ?? "Nowhere")), 150);
        };""",
        """$("button").onclick = async () => {
          const [names, at] = await Promise.all([get("/cities?q="), get("/count")]);
          $("p").textContent = names[at];
        };""",
        "[click: {text: Show}]",
    ),
    "lost-update": Planted(
        "<button onclick=add(1)>One more</button><button onclick=add(5)>Five more</button>",
        """let count = 0;
        const add = async (more) => (count = await send("PUT", "/count", count + more));""",
        """let count = Promise.resolve(0);
        const add = (more) => (count = count.then((now) => send("PUT", "/count", now + more)));""",
        "[click: {text: One more}, click: {text: Five more}]",
    ),
    "refetch-undoes-a-change": Planted(
        "<button onclick=set(1)>Small</button><button onclick=set(2)>Large</button><p></p>",
        """async function set(size) {
          await send("PUT", "/count", size);
          $("p").textContent = `Size ${await get(`/count?after=${size}`)}`;
        }""",
        """let turn = 0;
        async function set(size) {
          const own = ++turn;
          await send("PUT", "/count", size);
          const now = own === turn && (await get(`/count?after=${size}`));
          if (own === turn) $("p").textContent = `Size ${now}`;
        }""",
        "[click: {text: Small}, click: {text: Large}]",
    ),
    "autosave-echo": Planted(
        "<input aria-label=Draft>",
        """let timer;
        $("input").oninput = ({ target }) => {
          clearTimeout(timer);
          timer = setTimeout(async () => (target.value = await send("PUT", "/draft", target.value)), 200);
        };""",
        """let timer;
        $("input").oninput = ({ target }) => {
          clearTimeout(timer);
          timer = setTimeout(() => send("PUT", "/draft", target.value), 200);
        };""",
        "[{type: Dear, into: {label: Draft}}, type: Ada]",
    ),
    "closed-panel-comes-back": Planted(
        "<button onclick=show()>Open</button><button onclick=hide()>Close</button><p hidden></p>",
        """function show() {
          const request = new XMLHttpRequest();
          request.onload = () => Object.assign($("p"), { textContent: JSON.parse(request.response), hidden: false });
          request.open("GET", "/city?id=1");
          request.send();
        }
        const hide = () => ($("p").hidden = true);""",
        """let request;
        function show() {
          request = new XMLHttpRequest();
          request.onload = () => Object.assign($("p"), { textContent: JSON.parse(request.response), hidden: false });
          request.open("GET", "/city?id=1");
          request.send();
        }
        const hide = () => (request.abort(), ($("p").hidden = true));""",
        "[click: {text: Open}, click: {text: Close}]",
    ),
}


def backend():
    """Routes for tests.check.servers.Server."""
    data = {"items": [], "count": 0, "draft": ""}

    async def stored(request):
        name = request.path[1:]
        if request.method == "POST":
            data[name].append(await request.json())
        elif request.method == "PUT":
            data[name] = await request.json()
        return web.json_response(data[name])

    return {
        "/cities": lambda request: [each for each in CITIES if each.lower().startswith(request.query["q"])],
        "/city": lambda request: web.json_response(CITIES[int(request.query["id"])]),
        "/items": stored,
        "/count": stored,
        "/draft": stored,
    }
