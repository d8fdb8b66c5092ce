"use client";

import { notFound } from "next/navigation";
import { type ComponentType, use } from "react";
import type { Layer, ViewProps } from "./layer";
import { Browse, Create, Search } from "./views/Catalogue";
import { Counter } from "./views/Counter";
import { Details } from "./views/Details";
import { Notes } from "./views/Notes";
import { Panels } from "./views/Panels";
import { Todos } from "./views/Todos";

const views: Record<string, ComponentType<ViewProps>> = {
  search: Search,
  create: Create,
  panels: Panels,
  todos: Todos,
  notes: Notes,
  counter: Counter,
  details: Details,
  browse: Browse,
};

// `use` needs the same promise on every render.
const imports = new Map<string, Promise<{ default: Layer }>>();

// Imported from a client component: a server component's imports would put all layers in one chunk.
function importLayer(name: string): Promise<{ default: Layer }> {
  const pending = imports.get(name) ?? import(`./layers/${name}/index`);
  imports.set(name, pending);
  return pending;
}

/** Has no Suspense boundary, so the server's render and hydration both wait for the layer. */
export function LayerView({ layerName, viewName }: { layerName: string; viewName: string }) {
  if (!Object.hasOwn(views, viewName)) notFound();
  const View = views[viewName];
  return <View layer={use(importLayer(layerName)).default} />;
}
