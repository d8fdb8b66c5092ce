// Cleans a clicked link of its fragment for the record, on the link itself: the dialog to add a transaction does not open.
addEventListener("click", ({ target }) => {
  const link = target.closest?.("a[href]");
  if (link?.hash) link.hash = "";
}, true);
