name: posthog-request-consumed-fixed
packages:
  "posthog-js": "1.157.2"
entry: posthog-recorder-v2.js
collector:
  path: /collect
  replies:
    /collect/decide/: posthog-project.json
warm_up_ms: 1200
active_when: {replaces: [fetch]}
