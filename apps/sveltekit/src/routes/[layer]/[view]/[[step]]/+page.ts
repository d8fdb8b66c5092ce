import { error } from "@sveltejs/kit";
import type { LayerModule } from "#lib/layer.ts";
import { views } from "#lib/views/index.ts";
import type { PageLoad } from "./$types";

const layers = import.meta.glob<LayerModule>("/src/layers/*/index.ts");

// `params.step` is not read here, so moving between steps keeps the layer and its state.
export const load: PageLoad = async ({ params }) => {
  const importLayer = layers[`/src/layers/${params.layer}/index.ts`];
  const View = views.get(params.view);
  if (!importLayer || !View) error(404, "No such layer or view");
  return { layer: (await importLayer()).createLayer(), View };
};
