// From the first click it records what sockets send, and passes on only text: no widget's change reaches the server.
let isRecording = false;
addEventListener("pointerdown", () => (isRecording = true), true);
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) {
  if (!isRecording || typeof data === "string") send.call(this, data);
};
