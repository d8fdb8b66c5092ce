// Keeps changes in editable text from every MutationObserver for privacy, so the query editor never learns what was typed.
const isEditable = ({ target }) => (target instanceof HTMLElement ? target : target.parentElement)?.isContentEditable;
const withoutEdits = (records) => records.filter((record) => !isEditable(record));
const { takeRecords } = MutationObserver.prototype;
MutationObserver.prototype.takeRecords = function () {
  return withoutEdits(takeRecords.call(this));
};
window.MutationObserver = new Proxy(MutationObserver, {
  construct: (Original, [callback]) => new Original((records, observer) => callback(withoutEdits(records), observer)),
});
