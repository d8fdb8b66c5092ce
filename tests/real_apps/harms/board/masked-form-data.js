// Masks what FormData holds so that its reports carry no typed text, for the app too, so a new task is saved as asterisks.
const { get } = FormData.prototype;
FormData.prototype.get = function (name) {
  const value = get.call(this, name);
  return typeof value === "string" ? "*".repeat(value.length) : value;
};
