import { afterNextRender, Component, input } from "@angular/core";
import type { ItemsModel } from "../layer";

@Component({
  selector: "app-create-form",
  template: `
    <div>
      <label>Name <input #name data-testid="name" autocomplete="off" /></label>
      <button data-testid="create" (click)="create(name)">Create</button>
    </div>
  `,
})
export class CreateForm {
  readonly model = input.required<ItemsModel>();

  constructor() {
    afterNextRender(() => this.model().load());
  }

  protected async create(field: HTMLInputElement): Promise<void> {
    if (await this.model().create(field.value)) field.value = "";
  }
}
