# yaml-language-server: $schema=schemas/known.schema.json
# Differences that are shown but do not fail a run. Copy a difference's name from RESULTS.md. An entry looks like:
#   {cells: "*/platform/*", difference: "check:native-constructor:WebSocket", reason: It subclasses WebSocket.}
known: []
