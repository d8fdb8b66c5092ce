// Runs before the page's scripts, and later puts native members back in place of the subject's.
import { apply, getOwnPropertyDescriptor, getPrototypeOf, isSame, nameOf, ownKeys, snapshot } from "./members.js";

export function keepNatives() {
  if (window !== top) return;
  const [before, { defineProperty, deleteProperty }] = [snapshot(window), Reflect];
  const { toString } = Function.prototype;

  /** @param {PropertyDescriptor | undefined} member */
  function textOf(member) {
    const patch = member?.value ?? member?.set ?? member?.get;
    return typeof patch === "function" ? apply(toString, patch, []) : "";
  }

  /** Gives the name and the source text of each that was patched. @param {string[]} names */
  function restore(names) {
    const patched = [];
    for (const [path, { object, members }] of before) {
      for (const key of new Set([...ownKeys(members), ...ownKeys(object)])) {
        const native = getOwnPropertyDescriptor(members, key)?.value;
        // The globals that are only added are the subject's own, or the app's.
        const isItsOwn = !native && object === window && !(key in getPrototypeOf(window));
        if (isItsOwn || isSame(native, getOwnPropertyDescriptor(object, key))) continue;
        patched.push([nameOf(path, key), textOf(getOwnPropertyDescriptor(object, key))]);
        if (!names.includes(nameOf(path, key))) continue;
        if (native) defineProperty(object, key, native);
        else deleteProperty(object, key);
      }
    }
    return patched;
  }
  Object.defineProperty(globalThis, "__compatRestore", { value: restore });
}
