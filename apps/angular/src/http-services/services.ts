import { computed, inject, Injectable, signal } from "@angular/core";
import { defaultIfEmpty, firstValueFrom, interval, mergeMap, startWith, type Subscription, takeWhile } from "rxjs";
import type {
  CounterModel,
  DetailsModel,
  Item,
  ItemsModel,
  NotesModel,
  PanelsModel,
  SearchModel,
  TextEntry,
  Todo,
  TodosModel,
} from "../app/layer";
import { Api } from "./api";

const POLL_INTERVAL_MS = 250;
const LAST_TICK = 8;

@Injectable()
export class SearchService implements SearchModel {
  private readonly api = inject(Api);
  readonly results = signal<Item[]>([]);

  // Latent bug a: without switchMap the last answer to arrive wins, even a stale one.
  search(query: string): void {
    if (!query) return;
    this.api.request<Item[]>("GET", `search?q=${encodeURIComponent(query)}`).subscribe((found) => this.results.set(found));
  }
}

@Injectable()
export class ItemsService implements ItemsModel {
  private readonly api = inject(Api);
  readonly items = signal<Item[]>([]);

  load(): void {
    this.api.request<Item[]>("GET", "items").subscribe((items) => this.items.set(items));
  }

  // Latent bug b: nothing stops a second call while the first is open.
  async create(name: string): Promise<boolean> {
    const item = await firstValueFrom(this.api.request<Item>("POST", "items", { name }), { defaultValue: null });
    if (item) this.items.update((items) => [...items, item]);
    return item !== null;
  }
}

@Injectable()
export class PanelsService implements PanelsModel {
  private readonly api = inject(Api);
  readonly left = signal("");
  readonly right = signal("");

  load(): void {
    for (const side of ["left", "right"] as const) {
      this.api.request<TextEntry>("GET", `panels/${side}`).subscribe((panel) => this[side].set(panel.text));
    }
  }
}

@Injectable()
export class TodosService implements TodosModel {
  private readonly api = inject(Api);
  readonly todos = signal<Todo[]>([]);

  load(): void {
    this.api.request<Todo[]>("GET", "todos").subscribe((todos) => this.todos.set(todos));
  }

  toggle(todo: Todo): void {
    const done = !todo.done;
    this.show({ ...todo, done });
    this.api
      .request<Todo>("PATCH", `todos/${todo.id}`, { done })
      .pipe(defaultIfEmpty(todo))
      .subscribe((savedOrOriginal) => this.show(savedOrOriginal));
  }

  private show(next: Todo): void {
    this.todos.update((todos) => todos.map((todo) => (todo.id === next.id ? next : todo)));
  }
}

@Injectable()
export class NotesService implements NotesModel {
  private readonly api = inject(Api);
  private sending = false;
  readonly stored = signal<TextEntry[]>([]);
  readonly waiting = signal<string[]>([]);

  load(): void {
    this.api.request<TextEntry[]>("GET", "notes").subscribe((notes) => this.stored.set(notes));
  }

  add(text: string): void {
    this.waiting.update((drafts) => [...drafts, text]);
    this.flush();
  }

  flush(): void {
    const text = this.waiting().at(0);
    if (this.sending || text === undefined || !navigator.onLine) return;
    this.sending = true;
    this.api
      .request<TextEntry>("POST", "notes", { text })
      .pipe(defaultIfEmpty(null))
      .subscribe((note) => {
        this.sending = false;
        if (!note) return;
        this.stored.update((notes) => [...notes, note]);
        this.waiting.update((drafts) => drafts.slice(1));
        this.flush();
      });
  }
}

@Injectable()
export class CounterService implements CounterModel {
  private readonly api = inject(Api);
  readonly value = signal(0);

  load(): void {
    this.api.request<{ value: number }>("GET", "counter").subscribe(({ value }) => this.value.set(value));
  }

  increment(): void {
    this.api.request<{ value: number }>("POST", "counter/increment").subscribe(({ value }) => this.value.set(value));
  }
}

@Injectable()
export class DetailsService implements DetailsModel {
  private readonly api = inject(Api);
  private readonly byId = signal<Record<string, TextEntry>>({});
  private polling?: Subscription;
  readonly tick = signal(0);
  // Integer keys are listed in ascending order.
  readonly details = computed(() => Object.values(this.byId()));

  watch(): void {
    this.stopWatching();
    this.polling = interval(POLL_INTERVAL_MS)
      .pipe(
        startWith(0),
        mergeMap(() => this.api.request<{ value: number }>("GET", "status")),
        takeWhile(({ value }) => value < LAST_TICK, true),
      )
      .subscribe(({ value }) => this.tick.set(value));
  }

  stopWatching(): void {
    this.polling?.unsubscribe();
  }

  open(id: string): void {
    this.api
      .request<TextEntry>("GET", `details/${id}`)
      .subscribe((detail) => this.byId.update((entries) => ({ ...entries, [id]: detail })));
  }
}
