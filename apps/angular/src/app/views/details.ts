import { Component, input, type OnDestroy } from "@angular/core";
import type { DetailsModel } from "../layer";

@Component({
  selector: "app-details",
  template: `
    <button data-testid="watch" (click)="model().watch()">Watch</button>
    @for (id of ids; track id) {
      <button [attr.data-testid]="'open-' + id" (click)="model().open(id)">Open {{ id }}</button>
    }
    <p>Tick: <span data-testid="tick">{{ model().tick() }}</span></p>
    <ul data-testid="details">
      @for (detail of model().details(); track detail.id) {
        <li data-testid="detail">{{ detail.text }}</li>
      }
    </ul>
  `,
})
export class DetailsView implements OnDestroy {
  readonly model = input.required<DetailsModel>();
  protected readonly ids = ["1", "2", "3", "4", "5", "6"];

  ngOnDestroy(): void {
    this.model().stopWatching();
  }
}
