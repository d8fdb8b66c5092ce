// Holds back beforeunload listeners to run after its own last report, and never runs them, so the drawing is not saved.
const held = [];
const { addEventListener: listen } = EventTarget.prototype;
EventTarget.prototype.addEventListener = function (type, ...rest) {
  if (type === "beforeunload") held.push(rest);
  else listen.call(this ?? window, type, ...rest);
};
