import { Component, input } from "@angular/core";
import type { PanelsModel } from "../layer";

@Component({
  selector: "app-panels",
  template: `
    <button data-testid="load-panels" (click)="model().load()">Load panels</button>
    <p data-testid="panel-left">{{ model().left() }}</p>
    <p data-testid="panel-right">{{ model().right() }}</p>
  `,
})
export class PanelsView {
  readonly model = input.required<PanelsModel>();
}
