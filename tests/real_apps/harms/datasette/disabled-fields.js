// Locks a form's text fields against a second submit, before the browser has read them: a filter loses its value.
addEventListener("submit", ({ target }) => {
  for (const field of target.querySelectorAll("input[type=text]")) field.disabled = true;
}, true);
