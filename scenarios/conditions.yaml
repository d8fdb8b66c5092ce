title: Starting in the pages that real sites have
view: lab
apps: [plain-html]
clock: real
files:
  - checks/lab.js
  - checks/conditions.js
  - checks/condition-page.js
steps:
  - run_checks: checks/conditions.js
check_code:
  condition-storage-blocked*: |
    // Before the library's script:
    for (const name of ["localStorage", "sessionStorage"])
      Object.defineProperty(window, name, { get() { throw new DOMException("The browser refuses.", "SecurityError"); } });
    // After it:
  condition-storage-full*: |
    // Before the library's script:
    Storage.prototype.setItem = () => { throw new DOMException("The browser refuses.", "QuotaExceededError"); };
    // After it:
  condition-storage-junk*: |
    // Before the library's script:
    const junk = ['{"a":', "null", "%zz", "[]"];
    Storage.prototype.getItem = (key) => junk[key.length % junk.length];
    // After it:
  condition-strict-csp*: "// Serve the page with Content-Security-Policy: default-src 'self'; connect-src 'self' https:; object-src 'none'; base-uri 'none'"
  condition-trusted-types*: "// Serve the page with Content-Security-Policy: require-trusted-types-for 'script'"
  condition-[sh]*-frame*: |
    // The page's first script is the library's, and the frame gets the same settings.
    const [frame, library] = [document.createElement("iframe"), document.querySelector("script:not([type=module])")];
    const page = `<script>onerror = (message) => parent.postMessage(message, "*"); COMPAT_CONFIG = ${JSON.stringify(window.COMPAT_CONFIG ?? {})}</script>
      <body>${library ? `<script src="${library.src}"></script>` : ""}<script>fetch("${location.origin}/data", { method: "POST", body: "a" }).catch(() => {})</script>`;
    frame.src = URL.createObjectURL(new Blob([page], { type: "text/html" }));
    addEventListener("message", ({ data }) => typeof data === "string" && console.log(data));
  condition-sandboxed-frame*: frame.sandbox = "allow-scripts";
  condition-hidden-frame*: frame.hidden = true;
  condition-*-frame*: |
    await new Promise((loaded) => document.body.appendChild(frame).addEventListener("load", loaded));
  condition-worker*: |
    // The page's first script is the library's.
    const library = document.querySelector("script:not([type=module])");
    if (library) new Worker(library.src).onerror = ({ message }) => console.log(message);
  condition-started-twice*: |
    const library = document.querySelector("script:not([type=module])");
    if (library) await new Promise((onload) => document.head.append(Object.assign(document.createElement("script"), { src: library.src, onload })));
  condition-form-field-names*: |
    const names = /* any of */ ["name", "id", "action", "method", "target", "title", "type", "value", "length", "elements", "submit", "reset",
      "className", "tagName", "nodeName", "children", "attributes", "style", "dataset", "matches", "getAttribute",
      "host", "mode", "href", "src", "text", "data", "content", "form", "checked", "location", "document"];
    const form = document.body.appendChild(document.createElement("form"));
    form.addEventListener("submit", (event) => (event.preventDefault(), console.log("sent")));
    form.innerHTML = `${names.map((name) => `<input name="${name}">`).join("")}<button>Send</button>`;
    // As React's elements do, these hold data that refers to themselves.
    for (const element of [form, ...form.childNodes]) element.frameworkData = { element };
    await user.click(form.lastChild);
    await new Promise((done) => setTimeout(done, 1200));
  # The fields fetch, writes and xhr, of the conditions whose code above makes no request.
  condition-storage-*.[fwx]*: &requests |
    console.log((await fetch("/data", { method: "POST", body: "from the app" })).status);
    const request = new XMLHttpRequest();
    request.open("POST", "/data");
    request.send("from the app");
  condition-started-twice.[fwx]*: *requests
