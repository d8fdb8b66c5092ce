name: lenis
packages:
  lenis: "1.3.30"
entry: init.js
active_when: {global_name: lenisVersion}
