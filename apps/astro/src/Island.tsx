import { use } from "react";
import type { Layer } from "./layer";
import { views } from "./views";

const layers = import.meta.glob<Layer>("./layers/*/index.ts", { import: "default" });
// `use` needs the same promise on every render.
const imports: Record<string, Promise<Layer>> = {};
const pathOf = (name: string) => `./layers/${name}/index.ts`;
const importLayer = (name: string) => (imports[pathOf(name)] ??= layers[pathOf(name)]());

export const exists = (layer: string, view: string) => pathOf(layer) in layers && Object.hasOwn(views, view);

export function Island({ layer, view }: { layer: string; view: string }) {
  const View = views[view];
  return (
    <div id="app">
      <View layer={use(importLayer(layer))} />
    </div>
  );
}
