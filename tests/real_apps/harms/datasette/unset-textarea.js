// Records what scripts write to a named textarea and forgets to write it: the SQL editor submits the old query.
const value = Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value");
Object.defineProperty(HTMLTextAreaElement.prototype, "value", {
  ...value,
  set(text) {
    if (this.name) this.recordedValue = text;
    else value.set.call(this, text);
  },
});
