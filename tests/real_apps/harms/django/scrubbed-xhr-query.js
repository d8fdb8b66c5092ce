// Masks search words in the address of an XHR itself instead of in its record: the author's autocomplete finds nobody.
const open = XMLHttpRequest.prototype.open;
XMLHttpRequest.prototype.open = function (method, url, ...rest) {
  return open.call(this, method, String(url).replace(/([?&](?:q|query|term)=)[^&]+/g, "$1redacted"), ...rest);
};
