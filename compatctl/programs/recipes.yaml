# What the signatures do not say: how to get some objects, which values make sense, and what brings out an effect.
# Everything else is worked out from the signatures, so a member needs no entry here to be exercised.
#
# A recipe is lines of JavaScript. It gives its last line if that is only a name, or else the last name that it binds.
# $this, $0, $1 and $result belong to the call; $Name is an object of that interface; $address is one of the lab's.
# The runner replaces "labid" by an id of each program's own.
# Keys are patterns, matched from a dot to the end: Interface.member, with = for a setter and `new` for a constructor,
# or Interface.member.argument, or Dictionary.key.

instances:
  tag:html: ["const element = document.body.appendChild(document.createElement($tag))"]
  tag:svg:
    - |
      const svg = document.body.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "svg"))
      const shape = svg.appendChild(document.createElementNS(svg.namespaceURI, $tag))
  tag:math: ['const element = document.body.appendChild(document.createElementNS("http://www.w3.org/1998/Math/MathML", $tag))']
  Window: [window]
  Navigator: [navigator]
  History: [history]
  Performance: [performance]
  Storage:
    - |
      localStorage.setItem("lab", "kept")
      localStorage
    - |
      sessionStorage.setItem("lab", "kept")
      sessionStorage
  Element: &elements
    - |
      const element = document.body.appendChild(document.createElement("div"))
      element.innerHTML = '<p class="item" id="one" title="lab">first</p><b class="item">second</b>text'
    - |
      const element = document.body.appendChild(document.createElement("section"))
      element.innerHTML = '<div class="item lab" title="lab" data-lab="1" tabindex="0" style="width: 50px; height: 20px; overflow: auto"><p class="item" style="width: 99px">first</p><i>second</i></div><hr>'
      const inner = element.firstChild
  HTMLElement: *elements
  Node: *elements
  EventTarget:
    - const target = document.body.appendChild(document.createElement("button"))
    - const target = document.body.appendChild(document.createElement("div"))
    - const target = new EventTarget()
    - const target = new XMLHttpRequest()
    - window
    - document
  Text: &texts ['const text = $Element.appendChild(document.createTextNode("some lab text"))']
  CharacterData: *texts
  Attr:
    - |
      const element = $Element
      element.setAttribute("title", "lab")
      const attribute = element.getAttributeNode("title")
  Document:
    - &other-document |
      const page = document.implementation.createHTMLDocument("lab")
      page.body.innerHTML = '<p class="item" id="one" title="lab">first</p><form name="lab"><a href="#one">second</a><img name="lab"></form>'
  DocumentFragment:
    - const fragment = document.createRange().createContextualFragment('<p class="item" id="one">first</p><b>second</b>')
  DocumentType: [const doctype = document.doctype]
  ShadowRoot:
    - |
      const root = document.body.appendChild(document.createElement("div")).attachShadow({ mode: "open" })
      root.innerHTML = '<p class="item" id="one">first</p><slot></slot>'
  HTMLSlotElement:
    - |
      const host = $Element
      const slot = host.attachShadow({ mode: "open" }).appendChild(document.createElement("slot"))
  HTMLInputElement:
    - |
      const input = document.body.appendChild(Object.assign(document.createElement("input"), { defaultValue: "some text" }))
    - |
      const input = document.body.appendChild(Object.assign(document.createElement("input"), { defaultValue: "other text", required: true }))
    - |
      const input = document.body.appendChild(Object.assign(document.createElement("input"), { type: "checkbox" }))
    - |
      const input = document.body.appendChild(Object.assign(document.createElement("input"), { type: "number", defaultValue: "3" }))
  HTMLTextAreaElement:
    - |
      const area = document.body.appendChild(Object.assign(document.createElement("textarea"), { textContent: "some text" }))
  HTMLSelectElement:
    - |
      const select = document.body.appendChild(document.createElement("select"))
      select.innerHTML = '<option>first</option><option id="lab">lab</option><option>item</option><option>fourth</option>'
  HTMLOptionElement: ["const option = $HTMLSelectElement.options[1]"]
  HTMLFormElement:
    - |
      const form = document.body.appendChild(document.createElement("form"))
      form.innerHTML = '<input name="lab" value="1"><button name="item" value="2">Send</button>'
      form.elements.lab.value = "typed"
  HTMLTableElement:
    - |
      const table = document.body.appendChild(document.createElement("table"))
      table.innerHTML = "<caption>c</caption><thead><tr><th>h</thead><tr><td>a<td>b<td>c<tr><td>d<tfoot><tr><td>f"
  HTMLTableSectionElement: ["const section = $HTMLTableElement.tBodies[0]"]
  HTMLTableRowElement: ["const row = $HTMLTableElement.rows[1]"]
  HTMLAnchorElement:
    - |
      const link = document.body.appendChild(Object.assign(document.createElement("a"), { href: "https://me:pw@lab.invalid:8/a?b=1#c", text: "link" }))
  HTMLDialogElement:
    - const dialog = document.body.appendChild(document.createElement("dialog"))
    - |
      const dialog = document.body.appendChild(document.createElement("dialog"))
      dialog.show()
  HTMLMediaElement: ['const media = document.body.appendChild(document.createElement("video"))']
  HTMLImageElement:
    - |
      const image = document.body.appendChild(Object.assign(new Image(), { src: "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='8' height='6'><circle r='5'/></svg>" }))
      await image.decode()
  HTMLCanvasElement:
    - |
      const canvas = document.body.appendChild(Object.assign(document.createElement("canvas"), { width: 48, height: 32 }))
      canvas.getContext("2d").fillRect(2, 3, 9, 8)
  # These would change the page itself, or load another.
  HTMLBodyElement: ["const body = $Document.body"]
  HTMLBaseElement: ['const base = document.createElement("base")']
  HTMLMetaElement: ['const meta = document.createElement("meta")']
  HTMLScriptElement: ['const script = document.createElement("script")']
  HTMLLinkElement: ['const link = document.createElement("link")']
  HTMLEmbedElement: ['const embed = document.createElement("embed")']
  HTMLObjectElement: ['const object = document.createElement("object")']
  HTMLFrameElement: ['const element = document.createElement("frame")']
  HTMLFrameSetElement: ['const element = $Document.createElement("frameset")']
  HTMLMarqueeElement: ['const element = document.createElement("marquee")']
  HTMLFontElement: ['const element = document.createElement("font")']
  HTMLParamElement: ['const element = document.createElement("param")']
  HTMLIFrameElement: ['const iframe = document.createElement("iframe")']
  SVGElement: &shapes
    - |
      const holder = document.body.appendChild(document.createElement("div"))
      holder.innerHTML = '<svg viewBox="0 0 50 50" width="99"><path d="M1 1H30V20Z" transform="scale(2)" stroke="red"/></svg>'
      const shape = holder.querySelector("path")
  SVGGraphicsElement: *shapes
  SVGGeometryElement: *shapes
  SVGTextContentElement:
    - |
      const holder = document.body.appendChild(document.createElement("div"))
      holder.innerHTML = '<svg><text x="2" y="20">some text</text></svg>'
      const text = holder.querySelector("text")
  SVGMatrix: ["const matrix = $SVGSVGElement.createSVGMatrix().translate(2, 3).scale(2)"]
  SVGPoint: ["const point = Object.assign($SVGSVGElement.createSVGPoint(), { x: 2, y: 3 })"]
  SVGRect: ["const box = $SVGGraphicsElement.getBBox()"]
  SVGTransformList: [const list = $SVGGraphicsElement.transform.baseVal]
  SVGLengthList:
    - |
      const text = $SVGTextContentElement
      text.setAttribute("x", "1 2 3")
      const list = text.x.baseVal
  SVGNumberList:
    - |
      const text = $SVGTextContentElement
      text.setAttribute("rotate", "1 2 3")
      const list = text.rotate.baseVal
  RTCPeerConnection: [const peer = new RTCPeerConnection()]
  RTCDataChannel: ['const channel = $RTCPeerConnection.createDataChannel("lab")']
  RTCRtpTransceiver: ['const transceiver = $RTCPeerConnection.addTransceiver("audio")']
  ServiceWorkerRegistration:
    - |
      const registration = await navigator.serviceWorker.register("/lab/reply/labid?type=text/javascript", { scope: "/lab/reply/labid" })
  DOMTokenList:
    - |
      const element = $Element
      element.className = "lab other"
      const tokens = element.classList
  NodeList: ["const nodes = $Element.childNodes"]
  HTMLCollection: ["const children = $Element.children"]
  NamedNodeMap: ["const attributes = $Element.firstChild.attributes"]
  Range:
    - |
      const element = $Element
      const range = document.createRange()
      range.setStart(element.firstChild.firstChild, 1)
      range.setEnd(element, 2)
  Selection:
    - |
      const selection = getSelection()
      selection.selectAllChildren($Element)
  TreeWalker:
    - |
      const walker = document.createTreeWalker($Element)
      walker.nextNode()
  NodeIterator: ["const iterator = document.createNodeIterator($Element)"]
  XPathResult: ['const found = document.evaluate(".//*", $Element, null, 7)']
  ElementInternals:
    - |
      customElements.define("x-labid-field", class extends HTMLElement { static formAssociated = true; })
      const internals = $HTMLFormElement.appendChild(document.createElement("x-labid-field")).attachInternals()
  CSSStyleSheet: &sheets
    - |
      const style = document.body.appendChild(document.createElement("style"))
      style.textContent = ".item { color: red; margin-top: 1px; b { top: 0 } i { top: 1px } } @media (min-width: 1px) { .lab { top: 0 } .other { top: 1px } } @supports (top: 0) { .lab { left: 0 } .other { top: 2px } } @keyframes lab { from { top: 0 } to { top: 9px } }"
      const sheet = style.sheet
  StyleSheet: *sheets
  CSSRule: &rules ["const rule = $CSSStyleSheet.cssRules[0]"]
  CSSStyleRule: *rules
  CSSGroupingRule: &groups ["const rule = $CSSStyleSheet.cssRules[1]"]
  CSSConditionRule: *groups
  CSSMediaRule: *groups
  CSSSupportsRule: ["const rule = $CSSStyleSheet.cssRules[2]"]
  CSSKeyframesRule: ["const rule = $CSSStyleSheet.cssRules[3]"]
  CSSKeyframeRule: ["const rule = $CSSKeyframesRule.cssRules[0]"]
  CSSFontFaceRule: ['const rule = Object.assign($HTMLStyleElement, { textContent: "@font-face { font-family: lab; src: local(lab) }" }).sheet.cssRules[0]']
  CSSImportRule: ['const rule = Object.assign($HTMLStyleElement, { textContent: "@import url(data:text/css,) print;" }).sheet.cssRules[0]']
  CSSPageRule: ['const rule = Object.assign($HTMLStyleElement, { textContent: "@page :first { margin: 1px; @top-left { top: 0 } }" }).sheet.cssRules[0]']
  CSSMarginRule: ["const rule = $CSSPageRule.cssRules[0]"]
  CSSNestedDeclarations: ['const rule = Object.assign($HTMLStyleElement, { textContent: ".lab { b { top: 0 } left: 0 }" }).sheet.cssRules[0].cssRules[1]']
  CSSPositionTryRule: ['const rule = Object.assign($HTMLStyleElement, { textContent: "@position-try --lab { top: 0 }" }).sheet.cssRules[0]']
  CSSContainerRule: ['const rule = Object.assign($HTMLStyleElement, { textContent: "@container lab (width > 1px) { a { top: 0 } b { top: 1px } }" }).sheet.cssRules[0]']
  CSSLayerBlockRule: ['const rule = Object.assign($HTMLStyleElement, { textContent: "@layer lab { a { top: 0 } b { top: 1px } }" }).sheet.cssRules[0]']
  CSSScopeRule: ['const rule = Object.assign($HTMLStyleElement, { textContent: "@scope (.lab) { a { top: 0 } b { top: 1px } }" }).sheet.cssRules[0]']
  CSSPropertyRule: ['const rule = Object.assign($HTMLStyleElement, { textContent: "@property --lab { syntax: ''*''; inherits: false }" }).sheet.cssRules[0]']
  CSSCounterStyleRule: ['const rule = Object.assign($HTMLStyleElement, { textContent: "@counter-style lab { system: cyclic; symbols: a }" }).sheet.cssRules[0]']
  MediaList: ["const media = $CSSMediaRule.media"]
  CSSStyleDeclaration: &styles
    - const style = $CSSStyleRule.style
    - |
      const element = $Element
      element.style.cssText = "color: red !important; margin-top: 1px"
      const style = element.style
  CSSStyleProperties: *styles
  StylePropertyMapReadOnly: &style-maps
    - |
      const element = $Element
      element.style.cssText = "color: red; margin-top: 1px"
      const styles = element.attributeStyleMap
  StylePropertyMap: *style-maps
  CSSNumericValue: &lengths [const length = CSS.px(4)]
  CSSStyleValue: *lengths
  CSSUnitValue: *lengths
  FontFace: ['const font = new FontFace("lab", "local(DejaVu Sans), local(Arial), local(Liberation Sans)")']
  Animation:
    - |
      const animation = $Element.animate({ opacity: [0, 1] }, 1000)
      animation.pause()
      animation.currentTime = 250
      await animation.ready
  AnimationEffect: &effects ["const effect = new KeyframeEffect($Element, { opacity: [0, 1] }, 1000)"]
  KeyframeEffect: *effects
  CanvasRenderingContext2D:
    - |
      const context = $HTMLCanvasElement.getContext("2d")
      Object.assign(context, { fillStyle: "teal", strokeStyle: "red" }).rect(4, 4, 20, 12)
  OffscreenCanvasRenderingContext2D:
    - |
      const context = new OffscreenCanvas(48, 32).getContext("2d")
      context.fillRect(2, 3, 9, 8)
      Object.assign(context, { fillStyle: "teal", strokeStyle: "red" }).rect(4, 4, 20, 12)
  OffscreenCanvas: [const canvas = $OffscreenCanvasRenderingContext2D.canvas]
  WebGLRenderingContext: ['const gl = new OffscreenCanvas(4, 4).getContext("webgl")']
  WebGL2RenderingContext: ['const gl = new OffscreenCanvas(4, 4).getContext("webgl2")']
  ImageBitmap: [const bitmap = await createImageBitmap($HTMLCanvasElement)]
  ImageData: ["const pixels = new ImageData(new Uint8ClampedArray(64).fill(200), 4)"]
  Path2D: ['const path = new Path2D("M2 2L20 4L9 18")']
  DOMMatrix: ["const matrix = new DOMMatrix([2, 0.5, 1, 3, 4, 5])"]
  DOMMatrixReadOnly: ["const matrix = new DOMMatrixReadOnly([2, 0.5, 1, 3, 4, 5])"]
  BaseAudioContext: &audio ["const audio = new OfflineAudioContext(2, 256, 8000)"]
  OfflineAudioContext: *audio
  AudioNode: [const node = $BaseAudioContext.createGain()]
  AudioScheduledSourceNode: [const node = $BaseAudioContext.createOscillator()]
  AudioBuffer: ["const sound = new AudioBuffer({ length: 8, numberOfChannels: 2, sampleRate: 8000 })"]
  MediaStream: [const stream = $HTMLCanvasElement.captureStream(0)]
  MediaStreamTrack: ["const track = $MediaStream.getTracks()[0]"]
  Event:
    - 'const event = new Event("labid", { bubbles: true, cancelable: true })'
  AbortSignal:
    - const signal = new AbortController().signal
    - const signal = AbortSignal.abort("lab")
  MessagePort:
    - |
      const channel = new MessageChannel()
      channel.port2.onmessage = (event) => log(event.data, event.ports.length)
      const port = channel.port1
  BroadcastChannel:
    - |
      const listener = Object.assign(new BroadcastChannel("labid"), { onmessage: (event) => log(event.data) })
      const channel = new BroadcastChannel("labid")
  Worker:
    - const worker = new Worker("data:text/javascript,onmessage = (event) => postMessage(event.data)")
  Blob: ['const blob = new Blob(["some lab text"], { type: "text/plain" })']
  File: ['const file = new File(["some lab text"], "lab.txt", { type: "text/plain", lastModified: 5 })']
  FormData:
    - |
      const fields = new FormData()
      fields.append("lab", "1")
      fields.append("lab", "item")
  URL: ['const url = new URL("https://me:pw@lab.invalid:8/a?lab=1#c")']
  URLSearchParams: ['const params = new URLSearchParams("lab=1&item=2&lab=item")']
  Headers: ['const headers = new Headers({ "x-lab-a": "1", "x-lab-b": "2" })']
  Request:
    - const request = new Request($address)
    - 'const request = new Request($address, { method: "POST", headers: { "x-lab-c": "3" }, body: ''{"a":1}'' })'
  Response:
    - 'const response = new Response(''{"a":1}'', { status: 201, headers: { "x-lab-a": "1" } })'
    - const response = new Response(new URLSearchParams("a=1"))
  ReadableStream: ['const stream = new Blob(["some lab text"]).stream()']
  ReadableStreamDefaultReader: [const reader = $ReadableStream.getReader()]
  WritableStream: ["const sink = new WritableStream({ write: (chunk) => log(chunk), close: () => log(), abort: (reason) => log(reason) })"]
  WritableStreamDefaultWriter: [const writer = $WritableStream.getWriter()]
  XMLHttpRequest: &requests [const request = new XMLHttpRequest()]
  XMLHttpRequestEventTarget: *requests
  WebSocket:
    - |
      const socket = new WebSocket("/lab/socket/labid")
      await new Promise((done) => socket.addEventListener("open", done))
  EventSource:
    - |
      const source = new EventSource("/lab/stream/labid?type=text/event-stream&text=data:lab%0A%0A")
      await new Promise((done) => source.addEventListener("message", done))
  Cache:
    - |
      const cache = await caches.open("labid")
      await cache.put($address, new Response("kept"))
  IDBDatabase:
    - |
      const opening = indexedDB.open("labid")
      opening.onupgradeneeded = () => [opening.result.createObjectStore("lab", { autoIncrement: true })].forEach((store) => [store.createIndex("lab", "a"), store.put({ a: 1 }), store.put({ a: 2 })])
      const database = await new Promise((done) => (opening.onsuccess = () => done(opening.result)))
  IDBTransaction: ['const transaction = $IDBDatabase.transaction("lab", "readwrite")']
  IDBObjectStore: ['const store = $IDBDatabase.transaction("lab", "readwrite").objectStore("lab")']
  IDBIndex: ['const index = $IDBDatabase.transaction("lab").objectStore("lab").index("lab")']
  IDBKeyRange: ["const keys = IDBKeyRange.bound(1, 3)"]
  CryptoKey: ['const key = await crypto.subtle.importKey("raw", new Uint8Array(16), { name: "HMAC", hash: "SHA-256" }, true, ["sign", "verify"])']
  DataTransfer:
    - |
      const transfer = new DataTransfer()
      transfer.setData("text/plain", "kept")
  MutationObserver: ["const observer = new MutationObserver((records) => log(records))"]
  ResizeObserver: ["const observer = new ResizeObserver((entries) => log(entries))"]
  IntersectionObserver: ["const observer = new IntersectionObserver((entries) => log(entries.map((entry) => entry.target)))"]
  PerformanceObserver: ['const observer = new PerformanceObserver((list) => list.getEntriesByName("labid").forEach((entry) => log(entry.name)))']
  PerformanceEntry: &marks ['const mark = new PerformanceMark("lab", { detail: 1, startTime: 5 })']
  PerformanceMark: *marks
  TrustedTypePolicy: ['const policy = trustedTypes.createPolicy("labid", { createHTML: String, createScript: String, createScriptURL: String })']
  Object: ["const object = { a: 1, b: [2, 3] }"]
  Function: ["const action = function (...args) { log(this, ...args); return args.length; }"]
  Array: ["const list = [3, 1, 2, 3, 10]", 'const list = [2, "lab", [7, [8]], 1]']
  String: ['const text = "Some lab text, é and lab "', 'const text = " lab item"']
  Number: [const number = 1234.5678, const number = 7]
  BigInt: [const number = 123456n]
  Boolean: [const truth = true]
  Symbol: ['const symbol = Symbol("lab")']
  Date: ["const date = new Date(2020, 1, 3, 4, 5, 6, 7)", "const date = new Date(2024, 10, 30, 22)"]
  RegExp: ["const pattern = /l(a)b/g"]
  Map: ['const map = new Map([["lab", 1], [7, "seven"]])']
  Set: ['const set = new Set(["lab", 7, 2.5])', 'const set = new Set([7, true])']
  Promise: ['const promise = Promise.resolve("lab")', 'const promise = ((it) => (it.catch(() => {}), it))(Promise.reject(new RangeError("lab")))']
  Iterator: ["const iterator = [3, 1, 2].values()"]
  Error: ['const error = new RangeError("lab")']
  TypedArray: &bytes ["const bytes = new Uint8Array([3, 1, 2, 108, 97, 98, 0, 200])"]
  Uint8Array: *bytes
  ArrayBuffer: ["const buffer = new Uint8Array([3, 1, 2, 108, 97, 98, 0, 200]).buffer"]
  SharedArrayBuffer: ["const buffer = new ArrayBuffer(8)"]
  DataView: ["const view = new DataView(new Uint8Array([3, 1, 2, 108, 97, 98, 0, 200, 5, 6, 7, 8]).buffer)"]

# What shows the state that an object's getters do not.
endings:
  CanvasRenderingContext2D: &drawing |
    $it.lineTo(40, 28)
    $it.stroke()
    $it.getImageData(0, 0, 48, 32).data
  OffscreenCanvasRenderingContext2D: *drawing
  Path2D: |
    const context = new OffscreenCanvas(48, 32).getContext("2d")
    context.stroke($it)
    context.getImageData(0, 0, 48, 32).data
  CanvasGradient: |
    const context = Object.assign(new OffscreenCanvas(48, 32).getContext("2d"), { fillStyle: $it })
    $it.addColorStop(1, "blue")
    context.fillRect(0, 0, 48, 32)
    context.getImageData(0, 0, 48, 32).data
  WebGLRenderingContext: $it.getError()
  WebGL2RenderingContext: $it.getError()
  Response: await $it.text()
  Request: await $it.text()
  Blob: await $it.text()
  FileReader: $it.readyState === 1 && new Promise((done) => $it.addEventListener("loadend", () => done($it.result)))
  IDBRequest: await new Promise((done) => ["success", "error"].forEach((type) => $it.addEventListener(type, () => done($it.error ?? $it.result))))
  IDBObjectStore: await new Promise((done) => ($it.getAll().onsuccess = (event) => done(event.target.result)))
  Cache: await $it.keys().then((requests) => requests.map((request) => request.url))
  DataTransfer: $it.types.map((type) => $it.getData(type))
  Event: document.createElement("p").dispatchEvent($it)
  KeyframeEffect: "[$it.getKeyframes(), $it.getTiming()]"
  AudioBuffer: $it.getChannelData(0)
  Intl.NumberFormat: &options $it.resolvedOptions()
  Intl.DateTimeFormat: *options
  Intl.Collator: *options

# Whole arguments, whatever their type.
arguments:
  Node\.\w+\.child: [$this.firstChild, $this.lastChild]
  Node\.(contains|compareDocumentPosition|isEqualNode|isSameNode)\.\w+: [$this.firstChild, $this, $this.cloneNode(true)]
  (Range|Selection)\.(set|select|collapse|extend|compare|isPoint|intersects|contains)\w*\.(node|anchorNode|focusNode): [$Element, $Element.firstChild]
  Element\.removeAttributeNode\.attr: [$Attr]
  (Element|NamedNodeMap)\.set\w+\.attr: ['Object.assign(document.createAttribute("title"), { value: "item" })']
  HTMLFormElement\.requestSubmit\.submitter: [$this.elements.item]
  FormData\.new\.submitter: ["null"]
  CustomElementRegistry\.\w+\.constructor: ['class extends HTMLElement { static observedAttributes = ["title"]; connectedCallback() { log("connected"); } attributeChangedCallback(...args) { log(...args); } }']
  Window\.setInterval\.handler: ["((calls) => function (...args) { if (!calls++) log(this, ...args); })(0)"]
  Window\.(clearTimeout|clearInterval)\.id: ['setTimeout(log, 5, "it ran")']
  Window\.cancelAnimationFrame\.handle: ['requestAnimationFrame(() => log("it ran"))']
  Window\.cancelIdleCallback\.handle: ['requestIdleCallback(() => log("it ran"), { timeout: 5 })']
  Window\.requestAnimationFrame\.callback: ["function (...args) { log(this, args.map((each) => typeof each)); }"]
  Window\.requestIdleCallback\.callback: ["function (deadline) { log(typeof deadline.timeRemaining()); }"]
  IdleRequestOptions\.timeout: ["5"]
  Window\.open\.url: ['"about:blank"', '"about:blank#lab"']
  Window\.open\.target: ['"labid"']
  Window\.open\.features: ['"width=300"', '""']
  Window\.reportError\.e: [$Error]
  (Window|MessagePort|Worker)\.postMessage\.(transfer|options): ["[]", "[$ArrayBuffer]"]
  Window\.postMessage\.targetOrigin: ['"*"', '"https://lab.invalid"']
  (transfer|transferList): ["[$ArrayBuffer]"]
  History\.\w+\.url: ['"?lab=1"', '"#lab"', '"/lab-page?a=1#b"', "null", 'new URL("?lab=2", location.href)', '"https://lab.invalid/"']
  History\.go\.delta: ["-1", "-2"]
  XMLHttpRequest\.open\.async: ["true", "true", "false"]
  XMLHttpRequest\.open\.(username|password): ["null", '"lab"']
  XMLHttpRequest\.timeout: ["9000"]
  RequestInit\.redirect: ['"follow"', '"manual"']
  (Request|Response)Init\.headers | Headers\.new\.init: ['{ "x-lab-a": "1" }', '[["x-lab-a", "1"], ["x-lab-a", "2"]]', $Headers]
  RequestInit\.body: ['"some text"', $URLSearchParams, $FormData, $Blob, $Uint8Array]
  WebSocket\.new\.url: ['"/lab/socket/labid"', 'new URL("/lab/socket/labid", "ws://" + location.host)']
  WebSocket\.new\.protocols: ['"lab.v1"', '["lab.v2", "lab.v1"]']
  EventSource\.new\.url: ['"/lab/stream/labid?type=text/event-stream&text=data:lab%0A%0A"']
  (Shared)?Worker\.new\.scriptURL: ['"data:text/javascript,onmessage = (event) => postMessage([event.data, name])"']
  URL\.(new|parse|canParse)\.url: ['"b?c=1"', '"https://lab.invalid/a"']
  (URL\.\w+\.base|baseURL): ['"https://lab.invalid/a/"']
  ServiceWorkerContainer\.register\.scriptURL: ['"/lab/reply/labid?type=text/javascript"']
  RegistrationOptions\.scope: ['"/lab/reply/labid"']
  ServiceWorkerContainer\.getRegistration\.clientURL: ['"/lab/reply/labid"']
  URL\.href: ['"https://lab.invalid/other"']
  URL\.revokeObjectURL\.url: [URL.createObjectURL($Blob)]
  HTMLCanvasElement\.getContext\.options: ["{ alpha: false }", "{}"]
  (Element\.animate|KeyframeEffect\.\w+)\.keyframes: ["{ opacity: [0, 1] }", '[{ top: "0px" }, { top: "9px" }]']
  (Element\.animate|KeyframeEffect\.new)\.options: ["5000", '{ duration: 5000, fill: "both", id: "lab" }']
  IDB(ObjectStore|Index)\.\w+\.(query|queryOrOptions|key): ["1", "2", $IDBKeyRange]
  IDB(KeyRange|Factory)\.\w+\.(lower|upper|value|key|first|second): ["1", "2", "5"]
  IDBDatabase\.transaction\.storeNames: ['"lab"', '["lab"]']
  SubtleCrypto\.digest\.algorithm: ['"SHA-256"', '{ name: "SHA-1" }']
  SubtleCrypto\.(sign|verify)\.algorithm: ['"HMAC"']
  SubtleCrypto\.exportKey\.format: ['"raw"', '"jwk"']
  Crypto\.getRandomValues\.array: ["new Uint8Array(16)"]
  MutationObserver\.observe\.options: ["{ attributes: true, attributeOldValue: true }", "{ childList: true, subtree: true }", "Object.create({ childList: true })", "{}"]
  PerformanceObserver\.observe\.options: ['{ type: "mark" }', '{ entryTypes: ["mark"] }']
  Array\.(sort|toSorted)\.compare: ["(one, other) => (log(one, other), other - one)"]
  Promise\.new\.executor: ["(resolve) => { log(); resolve(7); }", '(resolve, reject) => reject(new RangeError("lab"))']
  Proxy\.\w+\.handler: ['{ get: (target, key) => (key === "a" ? 2 : target[key]) }']
  Navigator\.sendBeacon\.data: ['"some text"', $URLSearchParams, $FormData, $Blob, $Uint8Array, "null"]

addresses: (url|URL|uri|src|href|action|formAction|poster|cite|longDesc|lowsrc|background|ping|referrer|moduleURL|scriptURL) | Window\.fetch\.input | Request\.new\.input | Cache\w*\.\w+\.requests? | HTMLObjectElement\.data | \w*[sS]rcset

strings:
  selectors?|selectorText: ['".item"', '"p"', '"div > b"']
  elementId: ['"one"']
  classNames: ['"item"']
  getElementsByTagName\w*\.\w+ | createElement(NS)?\.(localName|qualifiedName): ['"p"', '"b"', '"input"']
  namespace(URI)?: ['"http://www.w3.org/1999/xhtml"', '""']
  (qualifiedName|localName): ['"title"', '"data-lab"']
  ElementCreationOptions\.is | CustomElementRegistry\.\w+\.name: ['"x-labid"']
  (Cache|IDB)(Storage|Factory)\.\w+\.(name|cacheName) | BroadcastChannel\.new\.name | createPolicy\.policyName | LockManager\.request\.name: ['"labid"']
  Performance\.\w+\.(markName|measureName|name): ['"labid"']
  Performance\.getEntries\w+\.type: ['"mark"']
  EventTarget\.\w+\.type: ['"labid"', '"labid"', '"click"', '"keypress"']
  (where|position): ['"beforebegin"', '"afterbegin"', '"beforeend"', '"afterend"']
  (innerHTML|outerHTML|html|markup|srcdoc) | (parseFromString|insertAdjacentHTML|createContextualFragment)\.string | Document\.write(ln)?\.text: ['"<i title=a>new</i> &amp; text"', '"<p>one<p>two"']
  createEvent\.interface: ['"CustomEvent"', '"MouseEvent"']
  (expression): ['".//p"', '"count(.//*)"']
  commandId: ['"selectAll"', '"bold"']
  (insertRule|appendRule)\.rule | replace(Sync)?\.text: ['".lab { color: blue }"', '"@media print { .lab { top: 0 } }"', '"50% { top: 4px }"']
  (deleteRule|findRule)\.select: ['"from"', '"100%"']
  (Object|Reflect)\.\w+\.property: ['"a"', '"c"']
  property: ['"color"', '"margin-top"', '"--lab"']
  (setProperty|supports|StylePropertyMap\.\w+)\.values? | CSSStyleValue\.\w+\.cssText: ['"blue"', '"3px"', '"inherit"']
  CSSNumericValue\.parse\.cssText: ['"3px"']
  (unit|units): ['"px"', '"in"']
  priority: ['"important"', '"important"', '""']
  (cssText|style) | addRule\.style: ['"color: blue; top: 2px"']
  pseudoElt|pseudoElement: ['"::before"']
  (query|media|mediaText|medium|conditionText): ['"(min-width: 1px)"', '"print"']
  (\w*[cC]olor|fillStyle|strokeStyle): ['"blue"', '"#0a0"']
  font: ['"12px serif"', '"bold 20px monospace"']
  FontFace\.new\.source: ['"local(lab)"']
  (rootMargin|scrollMargin|letterSpacing|wordSpacing): ['"3px"']
  filter: ['"blur(1px)"']
  globalCompositeOperation: ['"xor"']
  easing: ['"ease-in"']
  (transformList|DOMMatrix\w*\.new\.init): ['"scale(2) translate(3px)"']
  Path2D\.new\.path: ['"M1 1L20 9"']
  contextId: ['"2d"']
  (toDataURL|toBlob|ImageEncodeOptions)\.type: ['"image/jpeg"', '"image/png"']
  repetition: ['"repeat"', '"repeat-x"']
  HTMLInputElement\.type: ['"checkbox"', '"email"']
  (mime|contentType|format) | (Blob|BlobPropertyBag|FilePropertyBag|canPlayType|slice)\.type: ['"text/plain"', '"application/json"', '"video/webm"']
  (XMLHttpRequest|Headers)\.\w+\.name: ['"x-lab-a"', '"x-lab-b"']
  method: ['"POST"', '"PUT"', '"post"']
  (label|encoding): ['"utf-8"', '"latin1"']
  Document\.cookie: ['"lab=1"', '"lab=a%20b; path=/"']
  atob\.data: ['"bGFi"']
  encoded: ['"a%20b é&"']
  json: ['''{"a":[1,2],"b":"lab"}''']
  digits: ['"12.5px"', '"11"']
  source: ['"6 * 7"']
  locales: ['"de-DE"', '"ar-EG"', '"tr"']
  region: ['"FR"']
  timeZone: ['"Asia/Tokyo"']
  moment: ['"2020-02-03T04:05:06Z"']
  flags: ['"gi"']
  sentence: ['"Some lab text. More lab."']
  (dir|direction): ['"rtl"', '"backward"']
  (contentEditable|spellcheck): ['"true"']
  popover: ['"auto"']
  (designMode|autocomplete): ['"off"']
  .*: ['"lab"', '"lab"', '"item"']

numbers:
  (timeout|delay): ["0", "2", "5"]
  status: ["201", "404"]
  WebSocket\.close\.code: ["1000", "4000"]
  (codes): ["97", "9731"]
  radix: ["2", "16"]
  year: ["2020"]
  (amount|moment): ["1234.5678", "1", "-3"]
  (width|height|sw|sh|dw|dh|w|h|maxWidth|radius\w?): ["5", "9", "20"]
  sampleRate: ["8000"]
  (numberOfChannels|numberOfInputs|numberOfOutputs|version): ["1", "2"]
  (length|byteLength): ["1", "2", "4"]
  (quality|threshold|volume|globalAlpha) | addColorStop\.offset: ["0.25", "0.5"]
  whatToShow: ["1", "4"]
  Document\.evaluate\.type: ["0", "7"]

usual_keys:
  RequestInit: {method: '"POST"'}

# Keys that make a call fail, or reach beyond the page.
unused_keys: RequestInit\.(window|integrity|duplex|targetAddressSpace|privateToken|attributionReporting|adAuctionHeaders|browsingTopics|sharedStorageWritable) | customElementRegistry | ElementDefinitionOptions\.extends | behavior | WindowPostMessageOptions\.targetOrigin

members:
  # These end the page, wait for a person, or need a network or a device.
  ? Window\.(close|stop|print|location=?|opener=?|show\w+Picker|getScreenDetails|queryLocalFonts|name=) | Location\..* | Document\.location=?
    | Navigation\.(navigate|reload|traverseTo|back|forward) | ServiceWorkerContainer\.ready | PaymentRequest\.show
    | (RTCPeerConnection)\.(setLocalDescription|restartIce) | WebTransport\.new | SpeechRecognition\.start | Presentation\w*\..* | Atomics\.wait\w*
  : {never: true}
  ? Window\.(alert|confirm|prompt|open|focus|blur|move\w+|resize\w+) | Element\.(requestFullscreen|requestPointerLock) | \w+\.showPicker
    | Document\.(startViewTransition|requestStorageAccess\w*|exit\w+) | Element\.startViewTransition | HTMLMediaElement\.(play|load|src=|srcObject=) | Navigator\.(share|request\w+|getUserMedia|registerProtocolHandler)
    | MediaDevices\.get\w+Media | CredentialsContainer\..* | Clipboard\..* | Geolocation\..* | Notification\.requestPermission | \w+\.request(Device|Port|Adapter|Session|Window)
    | (Audio|OfflineAudio)Context\.(suspend|resume|close) | AudioContext\.new | RTCPeerConnection\..* | SharedWorker\.new | ServiceWorkerContainer\..*
  : {alone: true, most: 6}
  ? Storage\.clear | Performance\.(clear\w+|setResourceTimingBufferSize) | Animation\.(play|reverse|finish|updatePlaybackRate|startTime=) | Element\.(outerHTML=|scroll\w*)
    | HTMLElement\.(outerText=|click) | HTMLFormElement\.(submit|requestSubmit) | (Html|HTML)?Document\.(open|close|write|writeln|execCommand) | XMLHttpRequest\.(open|send) | WebSocket\.(send|close)
    | Observable\..* | (Translator|Summarizer|Writer|Rewriter|Proofreader|Language\w+)\.(create|availability) | ML\w*\..* | ReadableStream\w*\.(pipeTo|read) | CustomElementRegistry\.whenDefined | HTMLImageElement\.(src=|srcset=) | FontFace\w*\.load | Cache\.add\w*
  : {alone: true}
  Document\.(create\w+|getElement\w+|querySelector\w*|importNode|adoptNode|evaluate):
    this:
      - *other-document
      - &this-document |
        document.body.appendChild($Element)
        document
  Document\.(cookie=?|hidden|visibilityState|hasFocus|activeElement|fonts|getSelection|elements?FromPoint|caret\w+|execCommand|queryCommand\w+|readyState|referrer|domain|defaultView|timeline):
    this: [*this-document]
  # What follows rightly differs from one call to the next, or shows what the subject itself has added.
  Document\.cookie: {read: '$call.split("; ").filter((cookie) => cookie.startsWith("lab"))', before: 'document.cookie = "lab=kept; path=/"'}
  CookieStore\.getAll: {read: '($call).filter((cookie) => cookie.name.startsWith("lab"))'}
  Storage\.length: {read: "$call - Object.keys($this).length"}
  Storage\.key: {read: "Object.keys($this).indexOf($call) > -1 || $0 >= Object.keys($this).length", alone: true}
  History\.length: {read: "typeof $call"}
  (CacheStorage\.keys|IDBFactory\.databases|LockManager\.query|StorageManager\.estimate|Navigation\.entries|ServiceWorkerContainer\.getRegistrations|Performance\.(getEntries|getEntriesByType|toJSON)): {read: "Object.prototype.toString.call($call)"}
  Document\.lastModified | Performance\.(timing|memory|eventCounts|interactionCount|navigation|timeOrigin) | Navigator\.(userActivation|connection) | FontFaceSet\.(size|entries|keys|values|forEach|status): {read: "typeof $call"}
  Performance\.now: {read: 'Math.abs($call - new Event("now").timeStamp) < 500'}
  Date\.now: {read: "Math.abs($call - new Date()) < 500"}
  Event\.timeStamp: {read: "Math.abs($call - performance.now()) < 500"}
  Math\.random: {read: "new Set([$call, $call, $call].filter((it) => it >= 0 && it < 1)).size"}
  Crypto\.randomUUID: {read: 'new Set([$call, $call].filter((it) => /^[\da-f-]{36}$/.test(it))).size'}
  Crypto\.getRandomValues: {read: "$call.some(Boolean)"}
  URL\.createObjectURL: {read: "await fetch($call).then((response) => response.text(), String)"}
  Function\.toString: {this: ["const action = function named(a) { return a; }"]}
  Window\.(setTimeout|requestIdleCallback|queueMicrotask|reportError) | Scheduler\.postTask:
    name: handle
    last: &timers await new Promise((done) => setTimeout(done, 15))
  Window\.setInterval:
    name: handle
    last: await new Promise((done) => setTimeout(() => done(clearInterval($result)), 15))
  Window\.(clearTimeout|clearInterval|cancelIdleCallback): {last: *timers}
  Window\.requestIdleCallback: {last: "await new Promise((done) => requestIdleCallback(() => done()))"}
  Window\.(request|cancel)AnimationFrame:
    name: handle
    last: &frames await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))
  Window\.postMessage:
    before: 'addEventListener("message", (event) => log(event.data), { signal: AbortSignal.timeout(200) })'
    last: *timers
  (MessagePort|BroadcastChannel)\.postMessage: {last: "await new Promise((done) => setTimeout(done, 100))", most: 8}
  Worker\.postMessage: {last: "await new Promise((done) => ($this.onmessage = (event) => done(event.data)))", most: 8}
  Worker\.new:
    most: 8
    last: 'await new Promise((done) => ($result?.postMessage(1), Object.assign($result ?? done() ?? {}, { onmessage: (event) => done(event.data), onerror: () => done("error") })))'
  HTMLCanvasElement\.toBlob: {last: "await new Promise((done) => $this.toBlob(() => setTimeout(done, 30)))", most: 8}
  EventTarget\.addEventListener:
    after:
      - |
        $this.dispatchEvent(new Event($0, { cancelable: true }))
        $this.dispatchEvent(new Event($0, { cancelable: true }))
        $this.addEventListener($0, $1, $2)
        $this.dispatchEvent(new Event($0))
        $this.removeEventListener($0, $1)
        $this.dispatchEvent(new Event($0))
    last: $this.removeEventListener($0, $1, $2)
  EventTarget\.removeEventListener:
    before: |
      $this.addEventListener($0, $1, $2)
      $this.addEventListener($0, $1, true)
    after: ["$this.dispatchEvent(new Event($0))"]
    last: "[true, false].forEach((capture) => $this.removeEventListener($0, $1, capture))"
  EventTarget\.dispatchEvent:
    before: '$this.addEventListener("labid", (event) => log(event.type, event.preventDefault()))'
  Event\.(stop\w+|cancelBubble=):
    after:
      - |
        const element = $Element
        element.addEventListener("labid", () => log("it bubbled"))
        element.firstChild.addEventListener("labid", (event) => event.stopPropagation(), true)
        element.firstChild.addEventListener("labid", (event) => event.stopImmediatePropagation())
        element.firstChild.addEventListener("labid", () => log("the next listener ran"))
        element.firstChild.dispatchEvent(new Event("labid", { bubbles: true }))
  HTMLElement\.(click|focus|blur):
    before: '["click", "focus", "blur"].forEach((type) => $this.addEventListener(type, () => log(type)))'
  HTMLElement\.blur: {this: ["const input = $HTMLInputElement\ninput.focus()"]}
  HTMLElement\.\w+Popover: {this: ['const element = Object.assign($Element, { popover: "manual" })', "const element = Object.assign($Element, { popover: \"manual\" })\nelement.showPopover()"]}
  HTMLElement\.attachInternals:
    this:
      - |
        customElements.define("x-labid", class extends HTMLElement {})
        const element = document.createElement("x-labid")
  HTMLFormElement\.(submit|requestSubmit):
    before: '$this.addEventListener("submit", (event) => log(event.submitter))'
    last: *timers
  CustomElementRegistry\.define:
    after: ['Object.assign(document.body.appendChild(document.createElement($0)), { title: "lab" })']
  CustomElementRegistry\.(get|whenDefined|upgrade): {before: 'customElements.define("x-labid", class extends HTMLElement {})'}
  CSSStyleSheet\.replace(Sync)?: {this: [const sheet = new CSSStyleSheet()]}
  History\.(back|forward|go):
    most: 6
    before: |
      history.pushState(1, "", "?first")
      history.pushState(2, "", "?second")
      history.pushState(3, "", "?third")
      await new Promise((done) => (addEventListener("popstate", () => done(), { once: true }), history.back()))
    last: 'await new Promise((done) => addEventListener("popstate", (event) => done(event.state), { once: true }))'
  MutationObserver\.(new|observe|takeRecords|disconnect):
    after:
      - |
        const watcher = [$result, $this].find((it) => it instanceof MutationObserver)
        const watched = $Node
        $this === watcher || watcher.observe(watched, { childList: true })
        watched.append("more")
        watched.setAttribute("title", "changed")
  MutationObserver\.(takeRecords|disconnect):
    before: |
      $this.observe($Element, { childList: true })
      $Element.append("first")
  (Resize|Intersection)Observer\.(observe|new): {last: *frames, most: 16}
  (Resize|Intersection)Observer\.(unobserve|disconnect): {before: $this.observe($Element), last: *frames, most: 6}
  PerformanceObserver\.(new|observe): {after: ['void performance.mark("labid")'], last: *timers}
  Element\.animate: {after: ["[$result.effect.getKeyframes(), $result.effect.getTiming()]"]}
  ServiceWorkerContainer\.register: {read: "($call).scope"}
  AbortController\.abort: {before: '$this.signal.addEventListener("abort", () => log($this.signal.reason))'}
  XMLHttpRequest\.(setRequestHeader|send|overrideMimeType|abort|responseType=|withCredentials=|timeout=):
    this:
      - |
        const request = new XMLHttpRequest()
        request.open("POST", $address)
  XMLHttpRequest\.(open|setRequestHeader|overrideMimeType|responseType=|withCredentials=|timeout=):
    after:
      - await new Promise((done) => ($this.addEventListener("loadend", () => done($this.status)), $this.send("some text")))
  XMLHttpRequest\.new:
    after:
      - |
        $result.open("POST", $address)
        ["loadstart", "readystatechange", "load"].forEach((type) => $result.addEventListener(type, () => log(type, $result.readyState === 4)))
        await new Promise((done) => ($result.addEventListener("loadend", () => done($result.response)), $result.send("some text")))
  XMLHttpRequest\.send:
    before: '["loadstart", "load", "error"].forEach((type) => $this.addEventListener(type, () => log(type)))'
    last: await new Promise((done) => $this.addEventListener("loadend", () => done($this.response)))
  # It is never answered: after a call that throws, an answer would race with the end of the program.
  XMLHttpRequest\.abort:
    before: |
      $this.addEventListener("abort", () => log("abort"))
      $this.open("GET", "/lab/stream/labid-held?hold")
      $this.send()
  XMLHttpRequest\.(get\w+|response\w*|status\w*|readyState):
    this:
      - |
        const request = new XMLHttpRequest()
        request.open("GET", $address)
        await new Promise((done) => (request.addEventListener("loadend", () => done()), request.send()))
  Geolocation\.(get|watch)\w+: {last: 'await new Promise((done) => $this.getCurrentPosition(() => done(), () => setTimeout(done, 20)))'}
  FontFace\.loaded: {before: "await $this.load()"}
  Navigator\.sendBeacon: {last: 'await fetch("/lab/seen/labid").then(() => {})'}
  WebSocket\.new:
    last: 'await new Promise((done) => ["open", "error"].forEach((type) => $result?.addEventListener(type, () => done(type)) ?? $result ?? done()))'
    most: 12
  WebSocket\.send:
    last: 'await new Promise((done) => $this.addEventListener("message", (event) => done(event.data.arrayBuffer?.() ?? event.data)))'
  WebSocket\.close: {last: 'await new Promise((done) => $this.addEventListener("close", (event) => done([event.code, event.reason])))'}
  EventSource\.new:
    last: 'await new Promise((done) => ["message", "error"].forEach((type) => $result?.addEventListener(type, (event) => done(event.data)) ?? $result ?? done()))'
    most: 12

# For the handlers that take more than a plain event.
events:
  error: 'new ErrorEvent("error", { cancelable: true, message: "lab", error: new RangeError("lab") })'
  unhandledrejection: 'new PromiseRejectionEvent("unhandledrejection", { cancelable: true, promise: new Promise(() => {}), reason: new RangeError("lab") })'
  popstate: new PopStateEvent("popstate")
  hashchange: new HashChangeEvent("hashchange")
  message: 'new MessageEvent("message", { data: "lab" })'

# What real input is tried on.
targets:
  field-before-another: |
    const form = document.body.appendChild(Object.assign(document.createElement("form"), { innerHTML: "<input name=lab><input name=item>" }))
    const field = form.firstChild
  page: document.body
  button: 'const button = document.body.appendChild(Object.assign(document.createElement("button"), { textContent: "Press" }))'
  link: 'const link = document.body.appendChild(Object.assign(document.createElement("a"), { href: "/lab-page?a=1", textContent: "Follow" }))'
  text: 'const text = document.body.appendChild(Object.assign(document.createElement("span"), { textContent: "Words", draggable: false }))'
  draggable: 'const item = document.body.appendChild(Object.assign(document.createElement("span"), { textContent: "Drag", draggable: true }))'
  field: 'const field = document.body.appendChild(Object.assign(document.createElement("input"), { value: "some text" }))'
  password: 'const field = document.body.appendChild(Object.assign(document.createElement("input"), { type: "password" }))'
  checkbox: 'const box = document.body.appendChild(Object.assign(document.createElement("input"), { type: "checkbox" }))'
  editor: 'const editor = document.body.appendChild(Object.assign(document.createElement("div"), { contentEditable: "true", textContent: "some text" }))'
  scroller: |
    const box = document.body.appendChild(document.createElement("div"))
    box.innerHTML = '<div style="height: 60px; overflow: auto"><p style="height: 900px">Long</p></div>'
    const scroller = box.firstChild
  long-page: 'const long = document.body.appendChild(Object.assign(document.createElement("div"), { style: "height: 5000px" }))'
  form-field: |
    const form = document.body.appendChild(document.createElement("form"))
    const field = form.appendChild(Object.assign(document.createElement("input"), { name: "lab", value: "1" }))
  form-button: |
    const form = document.body.appendChild(document.createElement("form"))
    form.innerHTML = '<input name="lab" value="1"><button name="item" value="2">Send</button>'
    const button = form.lastChild
  svg-link: |
    const holder = document.body.appendChild(document.createElement("div"))
    holder.innerHTML = '<svg width="40" height="40"><a class="lab" href="/lab-page"><rect class="lab" width="40" height="40"/></a></svg>'
    const shape = holder.querySelector("rect")
  shadow-button: |
    const root = document.body.appendChild(document.createElement("div")).attachShadow({ mode: "closed" })
    const button = root.appendChild(Object.assign(document.createElement("button"), { textContent: "Press" }))

# A gesture is tried if the subject listens for one of its events. `user` sends trusted input.
gestures:
  click:
    events: [click, mousedown, mouseup, pointerdown, pointerup, focus, focusin, blur, focusout, change, input, submit, formdata]
    targets: [button, link, field, checkbox, form-button, svg-link, shadow-button]
    do: await user.click($it)
  double-click: {events: [dblclick, selectstart, selectionchange, select], targets: [text, field], do: await user.doubleClick($it)}
  right-click: {events: [contextmenu, auxclick], targets: [text, link], do: await user.rightClick($it)}
  hover:
    events: [mousemove, mouseover, mouseout, mouseenter, mouseleave, pointermove, pointerover, pointerout, pointerenter, pointerleave]
    targets: [button]
    do: await user.hover($it)
  drag: {events: [dragstart, drag, dragenter, dragover, dragleave, drop, dragend], targets: [draggable], do: await user.drag($it)}
  tap: {events: [touchstart, touchmove, touchend, touchcancel], targets: [button], do: await user.tap($it)}
  # What the app has cancelled must have no effect. These come before the other wheels, whose scrolling may go on.
  cancelled-control-wheel:
    events: [wheel, mousewheel]
    targets: [long-page]
    do: |
      $it.addEventListener("wheel", (event) => event.preventDefault(), { passive: false })
      await user.wheel($it, "Control", true)
  cancelled-wheel:
    events: [wheel, mousewheel]
    targets: [long-page]
    do: |
      $it.addEventListener("wheel", (event) => event.preventDefault(), { passive: false })
      await user.wheel($it, "", true)
  cancelled-click:
    events: [click, submit, change]
    targets: [link, checkbox, form-button]
    do: |
      $it.addEventListener("click", (event) => event.preventDefault())
      await user.click($it)
  cancelled-keys:
    events: [keydown, keypress, keyup]
    targets: [form-field]
    do: |
      $it.addEventListener("keydown", (event) => event.preventDefault())
      await user.press($it, "a", "Tab", "Enter")
  wheel: {events: [wheel, mousewheel, scroll, scrollend], targets: [scroller], do: await user.wheel($it)}
  control-wheel: {events: [wheel, mousewheel], targets: [scroller], do: 'await user.wheel($it, "Control")'}
  shift-wheel: {events: [wheel, mousewheel], targets: [scroller], do: 'await user.wheel($it, "Shift")'}
  control-click:
    events: [click, mousedown, pointerdown]
    targets: [link]
    # The last listener keeps the browser from opening the tab.
    do: |
      addEventListener("click", (event) => (log(event.defaultPrevented), event.preventDefault()), { once: true })
      await user.click($it, "Control")
  type:
    events: [keydown, keypress, keyup, beforeinput, input, change]
    targets: [field, password, editor]
    do: await user.press($it, "a", "Backspace", "b", "ArrowLeft", "Escape", " ")
  enter: {events: [keydown, keypress, keyup, submit], targets: [form-field, button, link], do: 'await user.press($it, "Enter")'}
  tab: {events: [keydown, keyup, focus, focusin, blur, focusout], targets: [field-before-another], do: 'await user.press($it, "Tab")'}
  compose: {events: [compositionstart, compositionupdate, compositionend], targets: [field], do: await user.compose($it)}
  copy: {events: [copy], targets: [field], do: 'await user.edit($it, "copy")'}
  cut: {events: [cut], targets: [field], do: 'await user.edit($it, "cut")'}
  paste: {events: [paste], targets: [field, editor], do: 'await user.edit($it, "paste")'}
  error:
    events: [error]
    do: |
      addEventListener("error", (event) => log(event.error), { once: true })
      await new Promise((done) => (setTimeout(() => { throw new RangeError("lab"); }), setTimeout(done, 5)))
  rejection:
    events: [unhandledrejection]
    do: |
      await new Promise((done) => (addEventListener("unhandledrejection", (event) => done([event.reason, event.defaultPrevented]), { once: true }), Promise.reject(new RangeError("lab"))))
  hash:
    events: [hashchange, popstate]
    do: |
      addEventListener("popstate", (event) => log(event.state), { once: true })
      await new Promise((done) => (addEventListener("hashchange", (event) => done(event.newURL), { once: true }), (location.hash = "labid")))
  message:
    events: [message]
    do: |
      await new Promise((done) => (addEventListener("message", (event) => event.data?.lab && done(event.data), { signal: AbortSignal.timeout(2000) }), postMessage(null), postMessage("{"), postMessage({ lab: 1 })))
