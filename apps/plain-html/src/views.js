/** @import { Count, Entry, Layer, Todo, View } from "./layer.js" */
import { button, element, field, fill, marked, textInput } from "./dom.js";

const DETAIL_IDS = ["1", "2", "3", "4", "5", "6"];
const LAST_TICK = 8;

/** Latent bug a: whichever answer comes last is shown. @type {View} */
function search(layer, fail) {
  const query = textInput("query");
  const results = marked("ul", "results");
  query.addEventListener("input", () => {
    if (!query.value) results.replaceChildren();
    else layer.search(query.value).then((found) => fill(results, "result", found.map((city) => city.name)), fail);
  });
  return [field("City", query), results];
}

/** Latent bug b: the button stays enabled while its request is open. @type {View} */
function create(layer, fail) {
  const name = textInput("name");
  const items = marked("ul", "items");
  const submit = () =>
    layer.createItem(name.value).then((item) => {
      items.append(marked("li", "item", item.name));
      name.value = "";
    }, fail);
  layer.items().then((loaded) => fill(items, "item", loaded.map((item) => item.name)), fail);
  return [field("Name", name, button("create", "Create", submit)), items];
}

/** @type {View} */
function browse(layer, fail) {
  const [searchField, results] = search(layer, fail);
  const [createField, items] = create(layer, fail);
  return [searchField, createField, results, items];
}

/** @type {View} */
function panels(layer, fail) {
  const sides = { left: marked("p", "panel-left"), right: marked("p", "panel-right") };
  const load = () => {
    for (const [id, node] of Object.entries(sides)) {
      layer.panel(id).then((panel) => node.replaceChildren(panel.text), fail);
    }
  };
  return [button("load-panels", "Load panels", load), sides.left, sides.right];
}

/** @param {Todo} todo @param {Layer} layer @param {() => void} fail */
function todoRow(todo, layer, fail) {
  const toggle = element("input", { type: "checkbox", "data-testid": `toggle-${todo.id}` });
  const caption = element("span");
  /** @param {boolean} done */
  const show = (done) => {
    toggle.checked = done;
    caption.textContent = `${todo.title}: ${done ? "done" : "open"}`;
  };
  toggle.addEventListener("change", async () => {
    const done = toggle.checked;
    show(done);
    try {
      show((await layer.updateTodo(todo.id, done)).done);
    } catch {
      show(!done);
      fail();
    }
  });
  show(todo.done);
  return marked("li", "todo", element("label", {}, toggle, caption));
}

/** @type {View} */
function todos(layer, fail) {
  const list = marked("ul", "todos");
  layer.todos().then((loaded) => list.append(...loaded.map((todo) => todoRow(todo, layer, fail))), fail);
  return [list];
}

/** @type {View} */
function notes(layer, fail) {
  const input = textInput("note-text");
  const list = marked("ul", "notes");
  /** @type {string[]} */
  let stored = [];
  /** @type {string[]} */
  const waiting = [];
  let sending = false;
  const show = () => fill(list, "note", [...stored, ...waiting.map((text) => `${text} (waiting)`)]);

  async function flush() {
    if (sending) return;
    sending = true;
    try {
      while (waiting.length > 0 && navigator.onLine) {
        const note = await layer.createNote(waiting[0]);
        waiting.shift();
        stored.push(note.text);
        show();
      }
    } catch {
      fail();
    }
    sending = false;
  }

  function add() {
    waiting.push(input.value);
    input.value = "";
    show();
    void flush();
  }

  addEventListener("online", flush);
  layer.notes().then((loaded) => {
    stored = loaded.map((note) => note.text);
    show();
  }, fail);
  return [field("Note", input, button("add-note", "Add note", add)), list];
}

/** @type {View} */
function counter(layer, fail) {
  const value = marked("p", "counter");
  /** @param {Count} count */
  const show = (count) => value.replaceChildren(String(count.value));
  layer.counter().then(show, fail);
  return [button("increment", "+1", () => layer.increment().then(show, fail)), value];
}

/** @type {View} */
function details(layer, fail) {
  const tick = marked("span", "tick", "0");
  const list = marked("ul", "details");
  /** @type {Map<string, string>} */
  const texts = new Map();
  /** @type {(() => void) | undefined} */
  let stopWatching;

  function watch() {
    stopWatching ??= layer.watchStatus((value) => {
      tick.textContent = String(value);
      if (value >= LAST_TICK) stopWatching?.();
    }, fail);
  }

  /** @param {Entry} detail */
  function show(detail) {
    texts.set(detail.id, detail.text);
    fill(list, "detail", DETAIL_IDS.flatMap((id) => texts.get(id) ?? []));
  }

  const openers = DETAIL_IDS.map((id) => button(`open-${id}`, `Open ${id}`, () => layer.detail(id).then(show, fail)));
  return [element("div", {}, button("watch", "Watch", watch), ...openers), element("p", {}, "Tick: ", tick), list];
}

/** @type {View} */
function navigation() {
  const base = location.pathname.split("/", 3).join("/");
  const page = marked("p", "page");
  const show = () => page.replaceChildren(location.pathname.split("/")[3] || "start");
  /** @param {"pushState" | "replaceState"} method @param {string} address */
  const go = (method, address) => {
    history[method](null, "", address);
    show();
  };
  const links = ["one", "two"].map((name) => {
    const link = element("a", { href: `${base}/${name}`, "data-testid": `go-${name}` }, `Page ${name}`);
    link.addEventListener("click", (event) => {
      event.preventDefault();
      go("pushState", link.href);
    });
    return link;
  });
  const buttons = [
    button("replace-three", "Replace with three", () => go("replaceState", `${base}/three`)),
    button("go-same", "Same page", () => go("pushState", location.href)),
    button("back", "Back", () => history.back()),
    button("forward", "Forward", () => history.forward()),
  ];
  addEventListener("popstate", show);
  show();
  return [element("nav", {}, ...links), element("div", {}, ...buttons), page];
}

/** @type {Record<string, View>} */
export const views = { search, create, browse, panels, todos, notes, counter, details, navigation, lab: () => [] };
