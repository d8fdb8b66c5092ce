import type { Component } from "svelte";
import type { Layer } from "../layer.ts";
import Browse from "./Browse.svelte";
import Counter from "./Counter.svelte";
import Create from "./Create.svelte";
import Details from "./Details.svelte";
import Navigation from "./Navigation.svelte";
import Notes from "./Notes.svelte";
import Panels from "./Panels.svelte";
import Search from "./Search.svelte";
import Todos from "./Todos.svelte";

export const views = new Map<string, Component<{ layer: Layer }>>([
  ["search", Search],
  ["create", Create],
  ["panels", Panels],
  ["todos", Todos],
  ["notes", Notes],
  ["counter", Counter],
  ["details", Details],
  ["browse", Browse],
  ["navigation", Navigation],
]);
