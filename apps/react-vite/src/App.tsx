import { Fragment, useEffect, useState } from "react";
import { BrowserRouter, Route, Routes, useParams } from "react-router";
import type { Layer } from "./layer";
import { Navigation } from "./views/Navigation";
import { Browse, Create, Search } from "./views/catalogue";
import { Counter, Details, Notes, Panels, Todos } from "./views/records";

const views = new Map(
  Object.entries({
    search: Search,
    create: Create,
    browse: Browse,
    panels: Panels,
    todos: Todos,
    notes: Notes,
    counter: Counter,
    details: Details,
    navigation: Navigation,
  }),
);

function Page({ layer }: { layer: Layer }) {
  const { view = "" } = useParams();
  const [ready, setReady] = useState(false);
  // A parent's effect runs after its children's, so the view is listening by now.
  useEffect(() => setReady(true), []);
  const View = views.get(view);
  if (!View) return <h1>No such view</h1>;
  return (
    <main data-ready={ready ? "" : undefined}>
      <h1>{view}</h1>
      <View layer={layer} />
    </main>
  );
}

export function App({ layer }: { layer: Layer }) {
  const Provider = layer.Provider ?? Fragment;
  return (
    <Provider>
      <BrowserRouter>
        <Routes>
          <Route path="/:layer/:view?/:page?" element={<Page layer={layer} />} />
        </Routes>
      </BrowserRouter>
    </Provider>
  );
}
