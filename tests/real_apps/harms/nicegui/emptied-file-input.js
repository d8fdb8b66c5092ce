// Counts the chosen files and resets the input before the app has seen them: nothing is uploaded.
addEventListener("change", ({ target }) => {
  if (target.type !== "file") return;
  window.chosenFiles = target.files.length;
  target.value = "";
}, true);
