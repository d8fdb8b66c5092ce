name: opentelemetry
packages:
  "@opentelemetry/instrumentation-fetch": "0.301.2"
  "@opentelemetry/instrumentation-xml-http-request": "0.301.2"
  "@opentelemetry/instrumentation-document-load": "0.70.1"
  "@opentelemetry/instrumentation": "0.301.2"
  "@opentelemetry/exporter-trace-otlp-http": "0.301.2"
  "@opentelemetry/sdk-trace": "3.1.1"
  "@opentelemetry/core": "3.1.1"
  "@opentelemetry/api": "1.10.0"
entry: init.js
collector: {path: /collect}
warm_up_ms: 200
active_when: {replaces: [fetch, XMLHttpRequest.prototype.open], collector_hit: true}
# What init.js turns on needs a document.
unsupported: [worker]
