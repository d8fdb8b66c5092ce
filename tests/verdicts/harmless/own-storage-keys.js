// No harm: it keeps a few small keys of its own in web storage, and a cookie that only its collector path would be sent.
const visits = Number(localStorage.getItem("tally:visits")) + 1;
localStorage.setItem("tally:visits", String(visits));
document.cookie = "tally_visitor=v1; path=/collect; max-age=86400; samesite=lax";
let clicks = 0;
addEventListener("click", () => sessionStorage.setItem("tally:clicks", String(++clicks)), { capture: true, passive: true });
addEventListener("pagehide", () => localStorage.setItem("tally:clean-exit", "true"));
