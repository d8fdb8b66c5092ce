// Masks the text of a frame's srcdoc for its replay and sets the masked copy, so an HTML mail cannot be read.
const mask = (html) => html.replace(/>[^<]+</g, (text) => text.replace(/\w/g, "*"));
const { setAttribute } = Element.prototype;
Element.prototype.setAttribute = function (name, value) {
  setAttribute.call(this, name, name.toLowerCase() === "srcdoc" ? mask(String(value)) : value);
};
