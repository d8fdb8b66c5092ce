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
    // Run this before the library's script.
    for (const name of ["localStorage", "sessionStorage"])
      Object.defineProperty(window, name, { get() { throw new DOMException("Blocked", "SecurityError"); } });
  condition-storage-full*: |
    // Run this before the library's script.
    Storage.prototype.setItem = () => { throw new DOMException("Full", "QuotaExceededError"); };
  condition-storage-junk*: |
    // Run this before the library's script. Also try "null", "%zz" and "[]".
    Storage.prototype.getItem = () => '{"a":';
  condition-wrapped-before*: // Run the loop before the library's script, and the rest after it.
  condition-wrapped-*: |
    for (const [holder, name] of [[window, "fetch"], [XMLHttpRequest.prototype, "open"], [History.prototype, "pushState"], [console, "info"], [window, "onerror"]]) {
      const earlier = holder[name];
      holder[name] = function (...args) { console.log("another library hears", name); return earlier?.apply(this, args); };
    }
    await fetch("/"); new XMLHttpRequest().open("GET", "/"); history.pushState(1, "", "#moved"); console.info();
    reportError(new Error("from the app"));
  condition-strict-csp*: |
    // Give the library's script nonce="a", and serve the page with Content-Security-Policy: script-src 'nonce-a' 'strict-dynamic'
  condition-trusted-types*: |
    // Serve the page with Content-Security-Policy: require-trusted-types-for 'script'
  condition-sandboxed-frame*: |
    // Serve the page with Content-Security-Policy: sandbox allow-scripts
    // and Access-Control-Allow-Origin: *
    console.log(await fetch(location.href).then(({ status }) => status, String));
  condition-hidden-frame*: |
    document.body.append(Object.assign(document.createElement("iframe"), { hidden: true, src: "?framed" }));
  condition-worker*: |
    // The page's first script is the library's.
    new Worker(document.scripts[0].src).onerror = ({ message }) => console.log(message);
  condition-started-twice*: // Load the library's script twice.
  condition-started-late*: |
    // Run the first line before the library's script, and the second after it.
    const request = new XMLHttpRequest(); request.open("POST", "/");
    request.setRequestHeader("content-type", "text/plain"); request.send("from the app");
  condition-form-field-names*: |
    // Then click Send by hand.
    document.body.innerHTML = `<form onsubmit="return false"><input name="name"><input name="id"><input name="action"><button>Send</button></form>`;
    for (const element of document.querySelectorAll("form, input")) element.frameworkData = { element };
