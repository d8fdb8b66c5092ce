name: otel-response-url-bad
packages:
  "@opentelemetry/api": "1.9.0"
  "@opentelemetry/instrumentation-fetch": "0.211.0"
  "@opentelemetry/instrumentation": "0.211.0"
  "@opentelemetry/sdk-trace-web": "2.5.0"
entry: otel.js
active_when: {replaces: [fetch]}
