// Turns an XHR's body into a string to record it, and sends the string: the chunks of an upload never arrive.
const send = XMLHttpRequest.prototype.send;
XMLHttpRequest.prototype.send = function (body) {
  return send.call(this, body == null ? body : String(body));
};
