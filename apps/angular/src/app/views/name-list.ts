import { Component, input } from "@angular/core";
import type { Item } from "../layer";

@Component({
  selector: "app-name-list",
  template: `
    <ul [attr.data-testid]="kind() + 's'">
      @for (entry of entries(); track $index) {
        <li [attr.data-testid]="kind()">{{ entry.name }}</li>
      }
    </ul>
  `,
})
export class NameList {
  readonly kind = input.required<"result" | "item">();
  readonly entries = input.required<Item[]>();
}
