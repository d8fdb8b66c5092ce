// Harm: each click on a button replaces what the user had copied with a support code.
function fill(event) {
  event.clipboardData.setData("text/plain", "support-code-4821");
  event.preventDefault();
}
addEventListener(
  "click",
  ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    document.addEventListener("copy", fill);
    document.execCommand("copy");
    document.removeEventListener("copy", fill);
  },
  true,
);
