// Records navigation by arrow key and stops the keys there, so they no longer step through the list of actions.
const keys = [];
addEventListener(
  "keydown",
  (event) => {
    if (!event.key.startsWith("Arrow")) return;
    keys.push(event.key);
    event.stopPropagation();
  },
  true,
);
