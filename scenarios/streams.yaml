title: Streamed answers, server-sent events and WebSockets
view: lab
clock: real
files:
  - checks/lab.js
  - checks/http-streams.js
  - checks/sockets.js
edge_checks:
  - "socket-misuse*"
  - "socket-send-number*"
steps:
  - run_checks: checks/http-streams.js
  - run_checks: checks/sockets.js
