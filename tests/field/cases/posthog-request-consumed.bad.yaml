name: posthog-request-consumed-bad
packages:
  "posthog-js": "1.157.0"
entry: posthog-recorder-v2.js
collector:
  path: /collect
  replies:
    /collect/decide/: posthog-project.json
warm_up_ms: 1200
active_when: {replaces: [fetch]}
