# An accessibility checker, as a real subject for `compatctl measure visual`.
name: axe
packages:
  "axe-core": "4.14.1"
entry: init.js
probe: probe.js
active_when: {global_name: axe}
measures:
  visual: {scan: true}
