// Harm: after a pause in typing the caret jumps to the start of the field, so the next letters land in the wrong place.
const timers = new WeakMap();
addEventListener(
  "input",
  ({ target }) => {
    if (!(target instanceof HTMLInputElement) || target.type !== "text") return;
    clearTimeout(timers.get(target));
    // It "restores" a selection that it never saved.
    timers.set(target, setTimeout(() => target.setSelectionRange(0, 0), 2000));
  },
  true,
);
