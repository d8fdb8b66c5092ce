import { Route, Router } from "@solidjs/router";
import type { ViewProps } from "./layer";
import { Browse, Create, Search } from "./views/Catalogue";
import { Counter } from "./views/Counter";
import { Details } from "./views/Details";
import { Navigation } from "./views/Navigation";
import { Notes } from "./views/Notes";
import { Panels } from "./views/Panels";
import { Todos } from "./views/Todos";

export function App(props: ViewProps & { base: string }) {
  return (
    <Router base={props.base} preload={false}>
      <Route path="/search" component={() => <Search layer={props.layer} />} />
      <Route path="/create" component={() => <Create layer={props.layer} />} />
      <Route path="/panels" component={() => <Panels layer={props.layer} />} />
      <Route path="/todos" component={() => <Todos layer={props.layer} />} />
      <Route path="/notes" component={() => <Notes layer={props.layer} />} />
      <Route path="/counter" component={() => <Counter layer={props.layer} />} />
      <Route path="/details" component={() => <Details layer={props.layer} />} />
      <Route path="/browse" component={() => <Browse layer={props.layer} />} />
      <Route path="/navigation/:page?" component={Navigation} />
    </Router>
  );
}
