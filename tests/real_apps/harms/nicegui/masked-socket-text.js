// Masks what the user typed in a socket's frame itself instead of in its record: a task is added with stars for a name.
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) {
  const typed = document.activeElement?.value;
  const hasTyped = typeof data === "string" && typed?.length > 3;
  return send.call(this, hasTyped ? data.replaceAll(typed, "*".repeat(typed.length)) : data);
};
