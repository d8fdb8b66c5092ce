// Counts input events and stops them there, so typed text shows in a field but a title or a search never reaches the wiki.
const edits = [];
addEventListener(
  "input",
  (event) => {
    edits.push(event.timeStamp);
    event.stopPropagation();
  },
  true,
);
