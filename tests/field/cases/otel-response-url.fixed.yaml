name: otel-response-url-fixed
packages:
  "@opentelemetry/api": "1.9.0"
  "@opentelemetry/instrumentation-fetch": "0.212.0"
  "@opentelemetry/instrumentation": "0.212.0"
  "@opentelemetry/sdk-trace-web": "2.5.1"
entry: otel.js
active_when: {replaces: [fetch]}
