title: A page that grows, with its changes, styles, requests and address
view: lab
clock: real
files:
  - checks/lab.js
  - checks/size.js
steps:
  - run_checks: checks/size.js
check_titles:
  size-rows.*: a page of up to 30,000 new rows
  size-changes.*: a page with up to 20,000 changes at once
  size-depth.*: a page nested up to 500 deep
  size-styles.*: a page with up to 5,000 style rules
  size-listeners.*: a page with up to 20,000 listeners
  size-text.*: a page with up to 2 MB of text
  size-requests.*: a request after 200 others
  size-address.*: a request from a page with a long address
check_changes:
  size-*.page: freezes
  size-*.memory: memory
  size-*.headers: headers
check_code:
  size-*.page: |
    const stage = document.body.appendChild(Object.assign(document.createElement("div"), { hidden: true }));
    const add = (tag, parent = stage) => parent.appendChild(document.createElement(tag));
    const start = performance.now();
  size-rows.page: for (let nth = 0; nth < 30000; nth++) add("p").innerHTML = "<b>Name</b><i>value</i>";
  size-changes.page: |
    for (let nth = 0; nth < 100; nth++) add("p");
    await new Promise((done) => setTimeout(done));
    for (let nth = 0; nth < 20000; nth++) Object.assign(stage.children[nth % 100], { title: nth, textContent: nth });
  size-depth.page: for (let nth = 0, parent = stage; nth < 500; nth++) parent = add("div", parent);
  size-styles.page: for (let nth = 0, { sheet } = add("style"); nth < 5000; nth++) sheet.insertRule(`.rule-${nth} {}`, nth);
  size-listeners.page: for (let nth = 0; nth < 20000; nth++) document.createElement("p").addEventListener("click", () => {});
  size-text.page: add("p").textContent = "some a.b@c text ".repeat(125000);
  size-?*.page: |
    await new Promise((done) => setTimeout(done, 50));
    console.log(performance.now() - start > 1500 ? "blocked for over 1.5 s" : "responsive");
  size-address.headers: |
    history.pushState(null, "", `/${"part/".repeat(600)}?q=${"word+".repeat(600)}`);
    await new Promise((done) => setTimeout(done, 100));
    await fetch("/data");
