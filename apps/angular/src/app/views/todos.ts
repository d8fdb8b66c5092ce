import { afterNextRender, ChangeDetectorRef, Component, inject, input } from "@angular/core";
import type { Todo, TodosModel } from "../layer";

@Component({
  selector: "app-todos",
  template: `
    <ul data-testid="todos">
      @for (todo of model().todos(); track todo.id) {
        <li data-testid="todo">
          <label>
            <input type="checkbox" [attr.data-testid]="'toggle-' + todo.id" [checked]="todo.done" (change)="toggle(todo)" />
            {{ todo.title }}: {{ todo.done ? "done" : "open" }}
          </label>
        </li>
      }
    </ul>
  `,
})
export class TodosView {
  readonly model = input.required<TodosModel>();
  private readonly changeDetector = inject(ChangeDetectorRef);

  constructor() {
    afterNextRender(() => this.model().load());
  }

  protected toggle(todo: Todo): void {
    this.model().toggle(todo);
    // A rollback that came before the next render would leave `[checked]` unchanged, and the box ticked.
    this.changeDetector.detectChanges();
  }
}
