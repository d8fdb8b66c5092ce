import { afterNextRender, Component, input } from "@angular/core";
import type { CounterModel } from "../layer";

@Component({
  selector: "app-counter",
  template: `
    <button data-testid="increment" (click)="model().increment()">+1</button>
    <p>Count: <span data-testid="counter">{{ model().value() }}</span></p>
  `,
})
export class CounterView {
  readonly model = input.required<CounterModel>();

  constructor() {
    afterNextRender(() => this.model().load());
  }
}
