import { ref } from "vue";

export const failed = ref(false);

/** Shows the page's error. It is never cleared, so the final DOM does not depend on the order of answers. */
export function reportFailure(): void {
  failed.value = true;
}
