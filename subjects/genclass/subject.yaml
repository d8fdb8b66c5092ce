# Written from the source in genclass-dev/GenClass; docs/genclass.md says what only the real package can confirm.
name: genclass
packages:
  "@genclass/runtime": "0.3.0-beta.6"
required_files:
  "@genclass/runtime": [dist/index.js, dist/auto.js, dist/genclass.global.min.js]
entry: entry.js
probe: probe.js
stand_in_caveat: These are a stand-in's figures, not GenClass's.
unsupported: [worker] # its script-tag build is for pages
clock: real # elapsed time is part of the model's input

config_global: GENCLASS_CONFIG
config:
  telemetry: false
  visual: false # would turn itself on at loopback
  model:
    device: wasm
    preload: eager
    loadIf: {minDeviceMemoryGB: 0, saveData: ignore}
config_for_checks:
  model: {maxDecisionsPerMinute: 1000} # `answers` comes close to the default, 30. With no limit it would count none
modes:
  observe: {promise: transparent, config: {mode: observe}}
  guard: {promise: never-worse, config: {mode: guard}}
  heal: {promise: never-worse, config: {mode: heal}}
active_when:
  replaces: [WebSocket, EventSource, setTimeout] # not fetch, which frameworks wrap too

script_tag: https://cdn.jsdelivr.net/npm/@genclass/runtime
cdn:
  - {url: "https://cdn.jsdelivr.net/npm/@genclass/runtime", package: "@genclass/runtime", main: dist/genclass.global.min.js}
  - {url: "https://cdn.jsdelivr.net/npm/onnxruntime-web", package: onnxruntime-web}
model:
  package: "@genclass/runtime-model@0.2.0"
  folder: files
  manifest: model.json
  host: host.js
  url: https://cdn.jsdelivr.net/npm/@genclass/runtime-model
  config:
    model: {baseUrl: "https://cdn.jsdelivr.net/npm/@genclass/runtime-model@0.2.0/files/"}

kill_switch: {query: genclass=off}
devtools: {config: {devtools: true}, selector: genclass-devtools}
csp:
  policy: >-
    default-src 'self'; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval';
    worker-src 'self' blob:; connect-src 'self' ws: https://cdn.jsdelivr.net;
    style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:
  script_tag_policy: >-
    default-src 'self'; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' https://cdn.jsdelivr.net;
    worker-src 'self' blob:; connect-src 'self' ws: https://cdn.jsdelivr.net;
    style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:
ssr:
  imports: ["@genclass/runtime/auto", "@genclass/runtime"]

axes:
  profile:
    cautious: {config: {aggressiveness: cautious}}
    eager: {config: {aggressiveness: eager}}
  detect:
    possible: {config: {detect: possible}}
    likely: {config: {detect: likely}}
measures:
  visual: {visual: {"on": true, fix: true, lowEnd: full}} # on two cores it would skip most kinds
  flows: {learn: {expectations: true}}
  flows_in_one_load: {learn: {persist: false}} # with storage it reports nothing before a third session
budgets: {first_load_js_kb: 111.7} # the pinned version's own limit of 109.0 KiB, for the bundled entry
script_tag_budgets: {}

known:
  - cells: "*/platform/*"
    difference: check:native-constructor:WebSocket
    fingerprints: [55624b0eaa7b]
    reason: It watches sockets through a subclass of WebSocket, and does not disguise that as native code.
  - cells: "*/platform/*"
    difference: check:native-constructor:EventSource
    fingerprints: [55624b0eaa7b]
    reason: It watches event streams through a subclass of EventSource, and does not disguise that as native code.
