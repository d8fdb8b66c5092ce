import { render } from "solid-js/web";
import { App } from "./App";
import "./base.css";
import type { Layer } from "./layer";

const layers = import.meta.glob<Layer>("./layers/*/index.ts", { import: "default" });

async function start(layerName: string): Promise<void> {
  const importLayer = layers[`./layers/${layerName}/index.ts`];
  if (!importLayer) throw new Error(`No layer is named "${layerName}". Open /<layer>/<view>.`);
  const layer = await importLayer();
  render(() => <App base={`/${layerName}`} layer={layer} />, document.getElementById("app")!);
}

// No top-level await: a layer's chunk may import this one, and each would wait for the other.
void start(location.pathname.split("/")[1]);
