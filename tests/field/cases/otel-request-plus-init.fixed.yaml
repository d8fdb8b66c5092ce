name: otel-request-plus-init-fixed
packages:
  "@opentelemetry/api": "1.9.0"
  "@opentelemetry/instrumentation-fetch": "0.215.0"
  "@opentelemetry/instrumentation": "0.215.0"
  "@opentelemetry/sdk-trace-web": "2.7.0"
entry: otel.js
active_when: {replaces: [fetch]}
