title: What the page lets go of is freed
view: lab
clock: real
files:
  - checks/lab.js
  - checks/retention.js
steps:
  - run_checks: checks/retention.js
check_titles:
  retained.frames: a frame
  retained.frame-documents: a frame's document
  retained.fetch-answers: the answer of a fetch
  retained.xhrs: an XMLHttpRequest
  retained.sockets: a WebSocket
  retained.removed-listeners: a listener
  retained.finished-timers: a timer's function
  retained.*shadow-hosts: an element with a shadow root
  retained.*: an element
check_changes:
  retained.*: memory
check_code:
  "retained.*": |
    // Start Chromium with --js-flags=--expose-gc.
    const pause = (ms = 400) => new Promise((resolve) => setTimeout(resolve, ms));
    const stage = document.body.appendChild(document.createElement("div"));
    const add = (tag, parent = stage) => parent.appendChild(document.createElement(tag));
  retained.elements: |
    const count = 250, make = () => Object.assign(add("div"), { innerHTML: "<p>text</p>" });
  retained.inner-elements: const count = 250, make = () => add("p", add("div"));
  retained.shadow-hosts: |
    const count = 250, make = () => add("div").attachShadow({ mode: "open" }).host;
  retained.closed-shadow-hosts: |
    const count = 250, make = () => add("div").attachShadow({ mode: "closed" }).host;
  retained.nested-shadow-hosts: |
    const host = (parent) => add("slot", add("div", parent).attachShadow({ mode: "open" })).getRootNode().host;
    const count = 250, make = () => host(host(stage));
  retained.listening-elements: |
    const count = 250, make = (made = add("button")) => (made.addEventListener("click", () => made.id), made.click(), made);
  retained.fields: |
    const count = 250, make = (made = add("input")) => (made.dispatchEvent(new Event("input", { bubbles: true })), made);
  retained.styles: |
    const count = 250, make = () => Object.assign(add("style"), { textContent: ".none {}" });
  retained.canvases: const count = 250, make = () => add("canvas").getContext("2d").canvas;
  retained.removed-listeners: |
    const count = 250, make = (made = () => {}) => (addEventListener("x", made), removeEventListener("x", made), made);
  retained.finished-timers: const count = 250, make = (made = () => {}) => (setTimeout(made), made);
  retained.frames: const count = 6, make = () => add("iframe");
  retained.frame-documents: |
    const count = 6, make = (made = add("iframe")) => new Promise((done) => Object.assign(made, { srcdoc: "<p>Inner", onload: () => done(made.contentDocument) }));
  retained.fetch-answers: const count = 120, make = () => fetch("/").then(async (made) => (await made.text(), made));
  retained.xhrs: |
    const count = 120, make = (made = new XMLHttpRequest()) => (made.open("GET", "/"), made.send(), made);
  retained.sockets: const count = 30, make = () => new WebSocket("ws://" + location.host);
  "retained.?*": |
    const all = await Promise.all(Array.from({ length: count }, async () => new WeakRef(await make())));
    await pause();
    stage.replaceChildren();
    for (const ms of [400, 400, 400, 4400, 400]) await pause(ms).then(() => gc({ execution: "async" }));
    console.log(all.filter((each) => each.deref()).length > count * 0.9 ? "kept in memory" : "freed");
