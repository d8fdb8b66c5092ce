name: posthog-formdata-fixed
packages:
  "posthog-js": "1.327.0"
entry: posthog-lazy-recorder.js
collector:
  path: /collect
  replies:
    /collect/flags/: posthog-project.json
    /collect/array/field/config: posthog-project.json
warm_up_ms: 1200
active_when: {replaces: [fetch]}
