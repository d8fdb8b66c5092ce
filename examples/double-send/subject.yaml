# A faulty library, to show what a failure looks like:
#   compatctl run --subject examples/double-send --apps plain-html --layers fetch --scenarios f --seeds 1
name: double-send
entry: init.js
active_when:
  replaces: [fetch]
