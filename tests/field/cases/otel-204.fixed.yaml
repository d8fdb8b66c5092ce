name: otel-204-fixed
packages:
  "@opentelemetry/api": "1.9.0"
  "@opentelemetry/instrumentation-fetch": "0.208.0"
  "@opentelemetry/instrumentation": "0.208.0"
  "@opentelemetry/sdk-trace-web": "2.2.0"
entry: otel.js
active_when: {replaces: [fetch]}
