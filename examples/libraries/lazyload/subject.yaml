name: lazyload
packages:
  vanilla-lazyload: "19.1.3"
entry: init.js
