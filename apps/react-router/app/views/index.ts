import type { ComponentType } from "react";
import type { ViewProps } from "../layer";
import { Browse, Create, Search } from "./Catalogue";
import { Counter } from "./Counter";
import { Details } from "./Details";
import { Notes } from "./Notes";
import { Panels } from "./Panels";
import { Todos } from "./Todos";

export const views: Record<string, ComponentType<ViewProps>> = {
  search: Search,
  create: Create,
  panels: Panels,
  todos: Todos,
  notes: Notes,
  counter: Counter,
  details: Details,
  browse: Browse,
};
