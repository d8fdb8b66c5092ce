import { use } from "react";
import { data } from "react-router";
import type { Layer } from "../layer";
import { views } from "../views";
import type { Route } from "./+types/view";

/** What `layers/<name>/index.ts` exports: the views' hooks, and what the route's client loader and action do. */
type LayerModule = {
  default: Layer;
  load?(view: string, query: URLSearchParams): Promise<unknown>;
  act?(request: Request): Promise<void>;
};

const layers = import.meta.glob<LayerModule>("../layers/*/index.ts");
// `use` needs the same promise on every render.
const imports: Record<string, Promise<LayerModule>> = {};
const pathOf = (name: string) => `../layers/${name}/index.ts`;
const importLayer = (name: string) => (imports[pathOf(name)] ??= layers[pathOf(name)]());

// With a server loader the view is rendered on the server, although its data comes later.
export function loader({ params }: Route.LoaderArgs) {
  if (!layers[pathOf(params.layer)] || !Object.hasOwn(views, params.view)) throw data(null, { status: 404 });
  return null;
}

export async function clientLoader({ params, request }: Route.ClientLoaderArgs) {
  return (await importLayer(params.layer)).load?.(params.view, new URL(request.url).searchParams);
}
clientLoader.hydrate = true as const;

export async function clientAction({ params, request }: Route.ClientActionArgs) {
  return (await importLayer(params.layer)).act?.(request);
}

export default function ViewRoute({ params }: Route.ComponentProps) {
  const View = views[params.view];
  return <View layer={use(importLayer(params.layer)).default} />;
}
