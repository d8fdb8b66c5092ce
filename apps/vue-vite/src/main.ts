import { createApp, h } from "vue";
import { RouterView } from "vue-router";
import "./base.css";
import type { Layer } from "./layer";
import { createViewRouter } from "./router";

const layers = import.meta.glob<Layer>("./layers/*/index.ts", { import: "default" });

async function start(layerName: string): Promise<void> {
  const importLayer = layers[`./layers/${layerName}/index.ts`];
  if (!importLayer) throw new Error(`No layer is named "${layerName}". Open /<layer>/<view>.`);
  const layer = await importLayer();
  const router = createViewRouter(`/${layerName}/`, layer);
  const app = createApp(() => h(RouterView)).use(router);
  if (layer.plugin) app.use(layer.plugin);
  await router.isReady();
  app.mount("#app");
}

// No top-level await: a layer's chunk may import this one, and each would wait for the other.
void start(location.pathname.split("/")[1]);
