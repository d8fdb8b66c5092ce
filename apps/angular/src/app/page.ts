import { afterNextRender, Component, input, signal } from "@angular/core";
import type { Layer } from "./layer";
import { CounterView } from "./views/counter";
import { CreateForm } from "./views/create-form";
import { DetailsView } from "./views/details";
import { NameList } from "./views/name-list";
import { NavigationView } from "./views/navigation";
import { NotesView } from "./views/notes";
import { PanelsView } from "./views/panels";
import { SearchBox } from "./views/search-box";
import { TodosView } from "./views/todos";

@Component({
  selector: "app-page",
  imports: [CounterView, CreateForm, DetailsView, NameList, NavigationView, NotesView, PanelsView, SearchBox, TodosView],
  template: `
    <main [attr.data-ready]="ready() ? '' : null">
      <h1>Angular: {{ view() }}</h1>
      @switch (view()) {
        @case ("search") {
          <app-search-box [model]="layer().search" />
          <app-name-list kind="result" [entries]="layer().search.results()" />
        }
        @case ("create") {
          <app-create-form [model]="layer().items" />
          <app-name-list kind="item" [entries]="layer().items.items()" />
        }
        @case ("browse") {
          <app-search-box [model]="layer().search" />
          <app-create-form [model]="layer().items" />
          <app-name-list kind="result" [entries]="layer().search.results()" />
          <app-name-list kind="item" [entries]="layer().items.items()" />
        }
        @case ("panels") { <app-panels [model]="layer().panels" /> }
        @case ("todos") { <app-todos [model]="layer().todos" /> }
        @case ("notes") { <app-notes [model]="layer().notes" /> }
        @case ("counter") { <app-counter [model]="layer().counter" /> }
        @case ("details") { <app-details [model]="layer().details" /> }
        @case ("navigation") { <app-navigation /> }
        @default { <p>No such view.</p> }
      }
      @if (layer().failed()) {
        <p data-testid="error" role="alert">Something went wrong.</p>
      }
    </main>
  `,
})
export class Page {
  readonly layer = input.required<Layer>();
  readonly view = input.required<string>();
  protected readonly ready = signal(false);

  constructor() {
    afterNextRender(() => this.ready.set(true));
  }
}
