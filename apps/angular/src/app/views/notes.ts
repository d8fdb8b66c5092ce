import { afterNextRender, Component, input } from "@angular/core";
import type { NotesModel } from "../layer";

@Component({
  selector: "app-notes",
  host: { "(window:online)": "model().flush()" },
  template: `
    <label>Note <input #text data-testid="note-text" autocomplete="off" /></label>
    <button data-testid="add-note" (click)="add(text)">Add note</button>
    <ul data-testid="notes">
      @for (note of model().stored(); track $index) {
        <li data-testid="note">{{ note.text }}</li>
      }
      @for (draft of model().waiting(); track $index) {
        <li data-testid="note">{{ draft }} (waiting)</li>
      }
    </ul>
  `,
})
export class NotesView {
  readonly model = input.required<NotesModel>();

  constructor() {
    afterNextRender(() => this.model().load());
  }

  protected add(field: HTMLInputElement): void {
    this.model().add(field.value);
    field.value = "";
  }
}
