import { navigate } from "astro:transitions/client";

const actions: Record<string, () => unknown> = {
  "replace-three": () => navigate(`/${location.pathname.split("/")[1]}/navigation/three`, { history: "replace" }),
  "go-same": () => navigate(location.pathname, { history: "push" }),
  back: () => history.back(),
  forward: () => history.forward(),
};

// The router replaces the body on each navigation, and does not run this script again.
document.addEventListener("astro:page-load", () => {
  for (const [name, action] of Object.entries(actions)) {
    document.querySelector(`[data-testid=${name}]`)?.addEventListener("click", action);
  }
  document.querySelector("main")?.setAttribute("data-ready", "");
});

function skipViewTransition(): void {
  // Skipping rejects `ready`.
  document.activeViewTransition?.ready.catch(() => {});
  document.activeViewTransition?.skipTransition();
}

// A view transition blocks clicks for some real frames, which virtual time does not cover.
// The router sets this attribute as it starts one.
new MutationObserver(skipViewTransition).observe(document.documentElement, {
  attributeFilter: ["data-astro-transition"],
});
