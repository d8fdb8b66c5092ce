// Reads an editor's text through the selection and does not put the caret back: typed rich text comes out jumbled.
addEventListener("keyup", ({ target }) => {
  if (!target.isContentEditable) return;
  const selection = getSelection();
  selection.selectAllChildren(target);
  window.lastEditedLength = selection.toString().length;
  selection.collapseToStart();
}, true);
