// Prints compatctl/programs/signatures.json: the web standards' IDL, and ecmascript.idl beside it, in a short form.
// A type is a name, or a list: ["or", ...types], ["sequence", type], ["record", key, value], ["Promise", type].
import { readFileSync } from "node:fs";
import elements from "@webref/elements";
import idl from "@webref/idl";
import { parse } from "webidl2";

const own = parse(readFileSync(new URL("ecmascript.idl", import.meta.url), "utf8"));
const definitions = [...Object.values(await idl.parseAll()).flat(), ...own];
const extra = (definition, name) => definition.extAttrs.find((each) => each.name === name)?.rhs?.value;
const namespaces = new Map(definitions.map((each) => [each.name, extra(each, "LegacyNamespace")]).filter(([, space]) => space));
const fullName = (name) => (namespaces.has(name) ? `${namespaces.get(name)}.${name}` : name);

function typeOf({ union, generic, idlType, nullable }) {
  const kind = union ? "or" : generic.replace(/.*Array|async_sequence/, "sequence");
  const type = kind ? [kind, ...idlType.map(typeOf)] : fullName(idlType);
  return nullable ? ["or", type, "null"] : type;
}

const argumentsOf = (member) =>
  member.arguments.map(({ name, idlType, optional, variadic }) => [name + (variadic ? "..." : optional ? "?" : ""), typeOf(idlType)]);

/** What `iterable<>`, `maplike<>` and `setlike<>` stand for. */
function implied({ type, idlType, readonly, async }) {
  const [key, value = key] = idlType.map(typeOf);
  const method = (name, ...taken) => ["method", name, "any", taken];
  if (async || type === "async_iterable") return [];
  const reads = [method("entries"), method("keys"), method("values"), method("forEach", ["callback", "Function"])];
  if (type === "iterable") return reads;
  const writes = [method("clear"), method("delete", ["key", key]), type === "maplike" ? method("set", ["key", key], ["value", value]) : method("add", ["key", key])];
  const get = type === "maplike" ? [method("get", ["key", key])] : [];
  return [...reads, ...get, ["getter", "size", "long", []], method("has", ["key", key]), ...(readonly ? [] : writes)];
}

function membersOf(member, isNamespace) {
  const mark = member.special === "static" || isNamespace ? "static " : "";
  const text = member.special === "stringifier" ? [["method", "toString", "DOMString", []]] : [];
  if (member.type === "const") return [];
  if (member.type === "constructor") return [["constructor", "", "any", argumentsOf(member)]];
  if (member.type === "operation") return member.name ? [[`${mark}method`, member.name.replace(/_$/, ""), typeOf(member.idlType), argumentsOf(member)], ...text] : text;
  if (member.type !== "attribute") return implied(member);
  const assigned = extra(member, "PutForwards") ? "DOMString" : !member.readonly && typeOf(member.idlType);
  return [[`${mark}getter`, member.name, typeOf(member.idlType), []], ...(assigned ? [["setter", member.name, "undefined", [["value", assigned]]]] : []), ...text];
}

const tables = { interfaces: {}, parents: {}, dictionaries: {}, enums: {}, aliases: {}, callbacks: {}, tags: {} };
const inWindow = (each) => /Window|\*|undefined/.test(JSON.stringify(each.extAttrs.find(({ name }) => name === "Exposed")?.rhs) ?? "undefined");
const elsewhere = new Set(definitions.filter((each) => !each.partial && !inWindow(each)).map((each) => each.name));
const parts = (name) => definitions.filter((each) => each.type === "interface mixin" && each.name === name);
for (const each of definitions.filter(({ name, target }) => !elsewhere.has(name ?? target))) {
  const name = fullName(each.name ?? each.target);
  const add = (table, entries) => (tables[table][name] ??= []).push(...entries);
  if (each.inheritance) tables.parents[name] = fullName(each.inheritance);
  if (each.type === "interface" || each.type === "namespace") add("interfaces", each.members.flatMap((member) => membersOf(member, each.type === "namespace")));
  if (each.type === "includes") add("interfaces", parts(each.includes).flatMap((mixin) => mixin.members.flatMap((member) => membersOf(member))));
  if (each.type === "dictionary") add("dictionaries", each.members.map((key) => [key.name + (key.required ? "" : "?"), typeOf(key.idlType)]));
  if (each.type === "enum") add("enums", each.values.map(({ value }) => value));
  if (each.type === "typedef") tables.aliases[name] = typeOf(each.idlType);
  if (each.type === "callback") tables.callbacks[name] = [typeOf(each.idlType), ""];
  const method = each.type === "callback interface" && each.members.find((member) => member.type === "operation");
  if (method) tables.callbacks[name] = [typeOf(method.idlType), method.name];
}
for (const each of Object.values(await elements.listAll()).flatMap((listed) => listed.elements)) {
  if (each.interface && !each.obsolete) tables.tags[each.interface] ??= each.name;
}

const lines = (table) => Object.keys(table).toSorted().map((name) => `${JSON.stringify(name)}:${JSON.stringify(table[name])}`).join(",\n");
process.stdout.write(`{${Object.entries(tables).map(([name, table]) => `"${name}":{\n${lines(table)}\n}`).join(",\n")}}\n`);
