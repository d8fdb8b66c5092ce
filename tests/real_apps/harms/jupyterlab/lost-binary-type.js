// Notes a socket's binaryType without setting it, so that answers come as Blobs: a cell never gets its output.
Object.defineProperty(WebSocket.prototype, "binaryType", {
  configurable: true,
  get() {
    return this.notedBinaryType ?? "blob";
  },
  set(type) {
    this.notedBinaryType = type;
  },
});
