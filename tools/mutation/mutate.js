// Wraps one member of the platform, with a small fault or with none. It gives a function that puts the member back.

/** @param {{ holder: string, name: string, part: "value" | "get" | "set", fault: string, kept?: number }} mutant */
globalThis.mutate = function ({ holder, name, part, fault, kept }) {
  const owner = holder.split(".").reduce((at, key) => at[key], globalThis);
  const descriptor = Object.getOwnPropertyDescriptor(owner, name);
  const [native, { apply, defineProperty }, later] = [descriptor[part], Reflect, setTimeout.bind(globalThis)];
  const slice = Array.prototype.slice;

  function changed(result) {
    if (typeof result === "number") return result + 1;
    if (typeof result === "string") return `${result} `;
    return typeof result === "boolean" ? !result : result === null ? undefined : null;
  }

  const ways = {
    faithful: (receiver, args) => apply(native, receiver, args),
    "dropped-argument": (receiver, args) => apply(native, receiver, apply(slice, args, [0, kept])),
    "changed-result": (receiver, args) => changed(apply(native, receiver, args)),
    late: (receiver, args) => void later(() => apply(native, receiver, args)),
    twice: (receiver, args) => (apply(native, receiver, args), apply(native, receiver, args)),
    "swallowed-error"(receiver, args) {
      try {
        return apply(native, receiver, args);
      } catch {
        return undefined;
      }
    },
  };
  defineProperty(owner, name, { ...descriptor, [part]: new Proxy(native, { apply: (_, receiver, args) => ways[fault](receiver, args) }) });
  return () => defineProperty(owner, name, descriptor);
};
