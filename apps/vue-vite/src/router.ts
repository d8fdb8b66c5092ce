import { createRouter, createWebHistory, type Router } from "vue-router";
import type { Layer } from "./layer";
import BrowseView from "./views/BrowseView.vue";
import CounterView from "./views/CounterView.vue";
import CreateView from "./views/CreateView.vue";
import DetailsView from "./views/DetailsView.vue";
import NavigationView from "./views/NavigationView.vue";
import NotesView from "./views/NotesView.vue";
import PanelsView from "./views/PanelsView.vue";
import SearchView from "./views/SearchView.vue";
import TodosView from "./views/TodosView.vue";

export function createViewRouter(base: string, layer: Layer): Router {
  const props = { layer };
  return createRouter({
    history: createWebHistory(base),
    routes: [
      { path: "/search", component: SearchView, props },
      { path: "/create", component: CreateView, props },
      { path: "/panels", component: PanelsView, props },
      { path: "/todos", component: TodosView, props },
      { path: "/notes", component: NotesView, props },
      { path: "/counter", component: CounterView, props },
      { path: "/details", component: DetailsView, props },
      { path: "/browse", component: BrowseView, props },
      { path: "/navigation/:page?", component: NavigationView, props: true },
    ],
  });
}
