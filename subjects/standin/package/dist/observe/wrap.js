/**
 * Replaces a method, keeping its name, length and property attributes.
 * @param {any} owner @param {string} name @param {(callOriginal: (args: any[]) => any, args: any[], self: any) => any} around
 */
export function wrap(owner, name, around) {
  const original = owner[name];
  // Method syntax, so that like the original it is no constructor.
  const { wrapper } = {
    /** @param {any[]} args */
    wrapper(...args) {
      return around((passed) => Reflect.apply(original, this, passed), args, this);
    },
  };
  owner[name] = Object.defineProperties(wrapper, { name: { value: original.name }, length: { value: original.length } });
}
