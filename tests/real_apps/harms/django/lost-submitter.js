// Holds a form back to record it, then sends it with submit(), which loses the button: "Save and continue editing" leaves the form.
addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  event.preventDefault();
  setTimeout(() => HTMLFormElement.prototype.submit.call(event.target), 20);
});
