# What an app has in its page. Recipes are lines of JavaScript, as in recipes.yaml. The subject starts, or gets time
# to work, between `make` and `read`. $add("tag", {...}) adds an element to the body, $loaded waits for its load or
# error, and $other puts another origin before a path.

# These stand once in a page, or ask the user for something.
untried_tags: base body head html title script camera fencedframe geolocation install microphone model portal usermedia

elements:
  image-loaded:
    make: |
      const element = $add("img", { src: "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='8' height='8'/>" })
      $loaded
    read: &image "[element.complete, element.naturalWidth, element.crossOrigin, element.loading, element.onload, element.onerror]"
  image-loading:
    make: 'const element = $add("img", { src: $other"/lab/stream/labid?hold" })'
    read: |
      [element.complete, element.crossOrigin, element.onload, element.onerror]
      element.removeAttribute("src")
  image-failed:
    make: |
      const element = $add("img", { src: "data:image/png,none", srcset: "data:image/png,none 2x", alt: "Gone" })
      $loaded
    read: *image
  image-without-source:
    make: 'const element = $add("img", { src: "", loading: "lazy" })'
    read: element.crossOrigin
  image-of-another-origin:
    make: |
      const element = $add("img", { src: $other"/lab/reply/labid?type=image/svg%2Bxml&text=%3Csvg xmlns='http://www.w3.org/2000/svg' width='8' height='8'/%3E" })
      $loaded
    read: *image
  canvas-unused:
    make: 'const element = $add("canvas", { width: 8, height: 8 })'
    read: Boolean(element.getContext("bitmaprenderer"))
  canvas-drawn:
    make: |
      const element = $add("canvas", { width: 2, height: 1 })
      element.getContext("2d").fillRect(0, 0, 1, 1)
    read: element.getContext("2d").getImageData(0, 0, 2, 1).data
  canvas-empty:
    make: 'const element = $add("canvas", { width: 0, height: 0 })'
  canvas-transferred:
    make: |
      const element = $add("canvas", { width: 8, height: 8 })
      const offscreen = element.transferControlToOffscreen()
    read: Boolean(offscreen.getContext("2d"))
  canvas-tainted:
    make: |
      const image = Object.assign(new Image(), { src: $other"/lab/reply/labid?type=image/svg%2Bxml&text=%3Csvg xmlns='http://www.w3.org/2000/svg' width='8' height='8'/%3E" })
      await image.decode()
      const element = $add("canvas", { width: 8, height: 8 })
      element.getContext("2d").drawImage(image, 0, 0)
  video-playing:
    make: |
      const canvas = Object.assign(document.createElement("canvas"), { width: 8, height: 8 })
      const element = $add("video", { muted: true, srcObject: canvas.captureStream() })
      canvas.getContext("2d").fillRect(0, 0, 8, 8)
      void element.play().catch(() => {})
    read: |
      [element.paused, element.muted, element.volume, element.playbackRate, element.srcObject.active]
      element.pause()
  audio-failed:
    make: |
      const element = $add("audio", { src: "data:audio/wav,none", controls: true })
      $loaded
    read: element.error.code
  frame-written:
    make: |
      const element = $add("iframe", { srcdoc: "<p>Inner</p><input value=kept>" })
      $loaded
    read: "[element.contentDocument.body.innerHTML, element.contentDocument.querySelector('input').value]"
  frame-sandboxed:
    make: |
      const element = $add("iframe", { sandbox: "", srcdoc: "<p>Inner</p>" })
      $loaded
  frame-of-another-origin:
    make: |
      const element = $add("iframe", { src: $other"/lab/reply/labid?type=text/html&text=Inner" })
      $loaded
    read: element.remove()
  frame-moved-to-another-origin:
    make: |
      const element = $add("iframe", { src: "/lab/reply/labid?type=text/html&text=First" })
      $loaded
      await new Promise((done) => setTimeout(done, 150))
      void (element.src = $other"/lab/reply/labid?type=text/html&text=Second")
      $loaded
    read: element.remove()
  frame-removed-at-once:
    make: |
      const element = $add("iframe")
      element.remove()
  styles-of-another-origin:
    make: |
      const element = $add("link", { rel: "stylesheet", href: $other"/lab/reply/labid?type=text/css&text=.none%7B%7D" })
      $loaded
    read: "[Boolean(element.sheet), element.crossOrigin]"
  styles-failed:
    make: |
      const element = $add("link", { rel: "stylesheet", href: "data:text/plain,none" })
      $loaded
  styles-inserted:
    make: |
      const element = $add("style", { textContent: "@import url('data:text/css,'); @layer app { .none { & b { color: red } } }" })
      element.sheet.insertRule("@container (width > 1px) { .none::after { content: 'a:hover' } }", 1)
    read: "[...element.sheet.cssRules].map((rule) => rule.cssText)"
  field-focused:
    make: |
      const element = $add("input", { value: "some text" })
      element.setSelectionRange(2, 4)
      element.focus()
    read: "[element.value, element.selectionStart, element.selectionEnd]"
  fields-of-every-type:
    make: |
      const element = $add("form")
      element.append(..."password email number date time color range file hidden checkbox radio image submit".split(" ").map((type) => Object.assign(document.createElement("input"), { type, name: type, checked: true })))
      Object.assign(element.elements.password, { value: "secret" }).type = "text"
      element.elements.checkbox.indeterminate = true
    read: "[String(new URLSearchParams(new FormData(element))), element.elements.checkbox.indeterminate]"
  select-chosen:
    make: |
      const element = $add("select", { multiple: true, innerHTML: "<optgroup><option>a<option>b</optgroup><option>c" })
      element.options[1].selected = true
    read: "[...element.selectedOptions].map((option) => option.value)"
  editor:
    make: 'const element = $add("div", { contentEditable: "true", innerHTML: "<p>some <b>text</b></p>" })'
  scrolled:
    make: |
      const element = $add("div", { innerHTML: "<p style='height: 900px'>Long</p>", style: "height: 40px; overflow: auto" })
      element.scrollTop = 30
    read: element.scrollTop
  dialog-open:
    make: |
      const element = $add("dialog", { open: true, innerHTML: "<form method=dialog><button>Close</button></form>" })
  popover-shown:
    make: |
      const element = $add("div", { popover: "manual", textContent: "Tip" })
      element.showPopover()
    read: element.matches(":popover-open")
  links:
    make: |
      const element = $add("p", { innerHTML: "<a>None</a><a href=''>Empty</a><a href='http://['>Bad</a><a href='%zz#1'>Odd</a><a href='mailto:a@example.com'>Mail</a><a href='https://example.com/a.pdf' target=_blank download>Out</a>" })
  odd-names:
    make: |
      const element = $add("div", { innerHTML: "<p id='1:a b' class='w-1/2 md:[&>b]:x' @click='a' :b='c' data-a='{'><o:p>Text</o:p><!-- note --></p><img name='getElementById' id='undefined'>" })
    read: element.remove()
  svg:
    make: |
      const element = $add("div", { innerHTML: "<svg class=a viewBox='0 0 9 9' width=9><style>.b{}</style><defs><path id=shape d='M0 0h9'/></defs><use href=#shape /><a href=#a><text>A</text></a><image/><foreignObject><p>B</p></foreignObject></svg><math><mi>x</mi></math>" })
  template:
    make: 'const element = $add("template", { innerHTML: "<p>Later</p><script></script>" })'
    read: element.content.childNodes.length
  shadow-root:
    make: |
      const element = $add("div", { innerHTML: "<b slot=a>Outer</b>" })
      const root = Object.assign(element.attachShadow({ mode: "open" }), { innerHTML: "<slot name=a></slot><input><iframe></iframe><canvas></canvas>", adoptedStyleSheets: [new CSSStyleSheet()] })
    read: "[root.innerHTML, root.adoptedStyleSheets.length]"
  shadow-root-closed:
    make: |
      const element = $add("div")
      const root = Object.assign(element.attachShadow({ mode: "closed" }), { innerHTML: "<p>Inner</p>" })
    read: "[root.innerHTML, element.shadowRoot]"
  custom:
    make: |
      customElements.define("x-labid", class extends HTMLElement { constructor() { super(); log("made"); } connectedCallback() { log("connected"); } })
      const element = $add("x-labid")
  custom-observing:
    make: |
      customElements.define("x-labid", class extends HTMLElement { static observedAttributes = ["open", "class"]; attributeChangedCallback(...args) { log(...args); } })
      const element = $add("x-labid")
    read: |
      [false, true, true, undefined].map((force) => element.toggleAttribute("open", force))
      element.setAttribute("OPEN", 1)
      element.setAttributeNS(null, "open", "2")
      element.removeAttribute("open")
      element.classList.add("item")
      element.cloneNode()
  custom-with-odd-members:
    make: |
      customElements.define("x-labid", class extends HTMLElement { get value() { return { a: 1 }; } get type() { return 7; } get name() { return null; } get href() { return {}; } })
      const element = $add("x-labid")
  # These change once the subject has seen them.
  moved:
    make: 'const element = $add("div", { innerHTML: "<ul><li>A<li><b>B</b></ul><p>Text</p>" })'
    read: |
      element.lastChild.append(element.querySelector("li"), element.querySelector("b"))
      element.prepend(element.lastChild)
      element.normalize()
      element.textContent
  fields-changed:
    make: 'const element = $add("form", { innerHTML: "<textarea>a</textarea><select multiple><option selected>a<option>b</select><select><option>a<option>b</select><input type=radio name=r checked><input type=radio name=r>" })'
    read: |
      element.elements[0].append("b")
      element.elements[0].firstChild.appendData("c")
      element.elements[1].add(new Option("c", "c", false, true))
      element.elements[2].value = "b"
      element.elements[4].checked = true
      [...element.elements].map((field) => (field.dispatchEvent(new Event("change", { bubbles: true })), [field.value, field.checked]))
  styles-changed:
    make: |
      const element = $add("link", { rel: "stylesheet", href: "/lab/reply/labid?type=text/css&text=@import'data:text/css,';.none%7Bbackground:url(a.png)%7D" })
      $loaded
    read: |
      void (element.href = "/lab/reply/labid?type=text/css&text=.other%7B%7D")
      $loaded
      element.sheet.cssRules.length
  styles-adopted:
    make: |
      const element = $add("div")
      const sheet = Object.assign(element.attachShadow({ mode: "open" }), { adoptedStyleSheets: [new CSSStyleSheet()] }).adoptedStyleSheets[0]
    read: |
      sheet.replaceSync("@media print { p { color: red } }")
      sheet.cssRules[0].insertRule("b { color: blue }")
      sheet.cssRules[0].cssRules[0].style.setProperty("color", "green")
      (await sheet.replace("i { color: gray }")).cssRules[0].cssText
  frame-loaded-again:
    make: |
      const element = $add("iframe", { src: "/lab/reply/labid?type=text/html&text=First" })
      $loaded
    read: |
      void (element.src = "/lab/reply/labid?type=text/html&text=Second")
      $loaded
      element.contentDocument.body.textContent
  frozen:
    make: |
      const element = $add("button", { textContent: "Press" })
      void Object.freeze(element)
  moved-to-a-frame:
    make: |
      const holder = $add("iframe")
      const element = holder.contentDocument.body.appendChild(document.createElement("p"))
  made-in-a-frame:
    make: |
      const holder = $add("iframe")
      const element = document.body.appendChild(holder.contentDocument.createElement("input"))
      holder.remove()

written:
  make: |
    const element = $add("div", { innerHTML: "<a href=#a>A</a><button>B</button><input><img><canvas></canvas><video></video><iframe></iframe><style></style>Text" })
  read: "[...new Set([element, ...element.childNodes].flatMap(Object.keys))]"

# A name is plain if it is one or two of these.
plain_words: >-
  action active alert animate app arrow auth avatar backdrop background badge banner bar base block body border bottom box btn button cache
  canvas card cart center checkbox close col color config container content cookie count counter current d dark data debug default dialog
  disabled drawer dropdown editor el element email error event events fade field fixed flex footer form frame full global grid group head
  header helper hidden hide highlight history host icon id image img in index info init inner input is item items js key label lang language
  large layer layout left light line link list load loader loading locale log logger login logo main map mask menu message modal mode model my
  name nav navbar notification open option options out overlay page panel popover popup preferences preview primary profile progress queue
  right root router row screen search secondary section select selected session settings show sidebar slider small spinner state status
  storage store style success switch tab table tabs tag test text theme time timer tip title toast toggle token toolbar tooltip top type
  ui user username util utils value version view visible warning widget wrap wrapper

names:
  id:
    make: |
      const element = $add("div", { id: "NAME", textContent: "The app's" })
      const rule = $add("style", { textContent: "#NAME { background: gray }" })
    read: |
      document.getElementById("NAME") === element
      ["display", "position", "visibility", "opacity", "color", "font", "margin", "padding"].map((name) => getComputedStyle(element)[name])
      [...document.querySelectorAll("#NAME")].some((it) => it.offsetWidth * it.offsetHeight > (innerWidth * innerHeight) / 4 && getComputedStyle(it).backgroundColor === "rgb(128, 128, 128)") ? "the page is covered" : "the page shows"
  class:
    make: |
      const element = $add("div", { className: "NAME", textContent: "The app's" })
      const rule = $add("style", { textContent: ".NAME { background: gray }" })
    read: |
      ["display", "position", "visibility", "opacity", "color", "font", "margin", "padding"].map((name) => getComputedStyle(element)[name])
      [...document.querySelectorAll(".NAME")].some((it) => it.offsetWidth * it.offsetHeight > (innerWidth * innerHeight) / 4 && getComputedStyle(it).backgroundColor === "rgb(128, 128, 128)") ? "the page is covered" : "the page shows"
  element:
    make: ""
    read: customElements.define("NAME", class extends HTMLElement {})
  global:
    make: window["NAME"] = "the app's"
    read: window["NAME"]
  local:
    make: localStorage.setItem("NAME", "the app's")
    read: |
      localStorage.getItem("NAME") === "the app's"
      localStorage.removeItem("NAME")
  session:
    make: sessionStorage.setItem("NAME", "the app's")
    read: |
      sessionStorage.getItem("NAME") === "the app's"
      sessionStorage.removeItem("NAME")
  cookie:
    make: document.cookie = "NAME=own; path=/"
    read: |
      document.cookie.split("; ").includes("NAME=own")
      document.cookie = "NAME=; path=/; max-age=0"
