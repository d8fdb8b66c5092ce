import { createSignal } from "solid-js";

const [failed, setFailed] = createSignal(false);
export { failed };

/** Shows the page's error. It is never cleared, so the final DOM does not depend on the order of answers. */
export function reportFailure(): void {
  setFailed(true);
}
