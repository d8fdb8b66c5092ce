import { Component, input } from "@angular/core";
import type { SearchModel } from "../layer";

@Component({
  selector: "app-search-box",
  template: `
    <label>Search <input #query data-testid="query" autocomplete="off" (input)="model().search(query.value)" /></label>
  `,
})
export class SearchBox {
  readonly model = input.required<SearchModel>();
}
