// No harm: it keeps a hidden, empty iframe from which to take unpatched built-ins, as replay libraries do.
function mount() {
  const frame = document.createElement("iframe");
  frame.style.display = "none";
  frame.title = "Recorder sandbox";
  document.body.append(frame);
  const observer = new frame.contentWindow.MutationObserver(() => observer.disconnect());
  observer.observe(document.body, { childList: true, subtree: true });
}
if (document.body) mount();
else addEventListener("DOMContentLoaded", mount);
