// Masks the value of text fields for its replay, and so for the app too, so filtering the actions finds none.
const value = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
Object.defineProperty(HTMLInputElement.prototype, "value", {
  ...value,
  get() {
    const text = value.get.call(this);
    return ["text", "search"].includes(this.type) ? "*".repeat(text.length) : text;
  },
});
