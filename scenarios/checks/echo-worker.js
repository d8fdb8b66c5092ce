// Answers the message-worker check.
self.addEventListener("message", ({ data }) => {
  self.postMessage({ bytes: [...new Uint8Array(data)], name: self.name }, { transfer: [] });
});
