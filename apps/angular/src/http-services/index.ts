import { inject, type Provider } from "@angular/core";
import { LAYER, type Layer } from "../app/layer";
import { Api } from "./api";
import {
  CounterService,
  DetailsService,
  ItemsService,
  NotesService,
  PanelsService,
  SearchService,
  TodosService,
} from "./services";

function createLayer(): Layer {
  return {
    failed: inject(Api).failed,
    search: inject(SearchService),
    items: inject(ItemsService),
    panels: inject(PanelsService),
    todos: inject(TodosService),
    notes: inject(NotesService),
    counter: inject(CounterService),
    details: inject(DetailsService),
  };
}

/** A whole layer on HttpClient, for layers that differ only in how they configure it. The shell never imports this. */
export const httpServices: Provider[] = [
  Api,
  SearchService,
  ItemsService,
  PanelsService,
  TodosService,
  NotesService,
  CounterService,
  DetailsService,
  { provide: LAYER, useFactory: createLayer },
];
