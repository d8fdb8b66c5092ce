// Harm: after any save, leaving the page brings up a "Leave site?" prompt although nothing is unsaved.
const send = globalThis.fetch;
let unsaved = 0;
globalThis.fetch = (input, init) => {
  if (init?.method !== "POST") return send(input, init);
  unsaved++;
  return send(input, init).then((response) => {
    // The app's server answers 200 or 201, so the count never falls.
    if (response.status === 204) unsaved--;
    return response;
  });
};
addEventListener("beforeunload", (event) => {
  if (unsaved > 0) event.preventDefault();
});
