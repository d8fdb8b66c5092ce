// Harm: the first click adds a history entry that is put back whenever it is left, so Back no longer leaves the page.
const arm = () => history.pushState(history.state, "", location.href);
addEventListener(
  "click",
  () => {
    arm();
    // An exit-intent survey would be shown here.
    addEventListener("popstate", arm);
  },
  { capture: true, once: true },
);
