import { createEnvironmentInjector, DestroyRef, EnvironmentInjector, inject } from "@angular/core";
import type { ResolveFn, Routes } from "@angular/router";
import { LAYER, type Layer, type LayerModule } from "./layer";
import { Page } from "./page";

/** Each layer gets an injector of its own, so that it can configure HttpClient as it likes. */
const resolveLayer: ResolveFn<Layer> = async (route) => {
  const parent = inject(EnvironmentInjector);
  const { providers }: LayerModule = await import(`../layers/${route.params["layerId"]}/index.ts`);
  const injector = createEnvironmentInjector(providers, parent);
  parent.get(DestroyRef).onDestroy(() => injector.destroy());
  return injector.get(LAYER);
};

export const routes: Routes = [
  {
    path: ":layerId/:view",
    component: Page,
    title: (route) => `Angular: ${route.params["view"]}`,
    resolve: { layer: resolveLayer },
    children: [{ path: ":step", children: [] }],
  },
];
