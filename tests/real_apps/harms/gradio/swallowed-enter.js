// Takes Enter in a field as the end of an input and keeps the event to itself: a chat message is not sent.
for (const type of ["keydown", "keypress"]) {
  addEventListener(type, (event) => {
    if (event.key === "Enter" && event.target.matches("input, textarea")) event.stopImmediatePropagation();
  }, true);
}
