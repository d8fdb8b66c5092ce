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
check_titles:
  stream-cancel-*: cancelling a streamed answer
  stream-*: reading a streamed answer
  xhr-*: an XMLHttpRequest with a streamed answer
  event-source-*: an EventSource
  socket-send-*: sending on a WebSocket
  socket-*: a WebSocket
check_changes:
  stream-cancel-*: connection
  "*.closed": connection
check_code:
  stream-cancel-*: |
    // Before the library's script:
    const endless = () => new ReadableStream({ cancel: () => console.log("the connection is closed") });
    window.fetch = async () => new Response(endless(), { headers: { "content-type": "application/json" } });
    // After it:
    (await fetch("/stream")).body.cancel();
steps:
  - run_checks: checks/http-streams.js
  - run_checks: checks/sockets.js
