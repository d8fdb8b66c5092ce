// Times a WebSocket's first message with a one-time listener that stands in for onmessage, so debug output never arrives.
const arrivals = [];
Object.defineProperty(WebSocket.prototype, "onmessage", {
  set(handler) {
    const timed = (event) => {
      arrivals.push(event.timeStamp);
      handler?.call(this, event);
    };
    this.addEventListener("message", timed, { once: true });
  },
});
