name: otel-request-plus-init-bad
packages:
  "@opentelemetry/api": "1.9.0"
  "@opentelemetry/instrumentation-fetch": "0.214.0"
  "@opentelemetry/instrumentation": "0.214.0"
  "@opentelemetry/sdk-trace-web": "2.6.1"
entry: otel.js
active_when: {replaces: [fetch]}
