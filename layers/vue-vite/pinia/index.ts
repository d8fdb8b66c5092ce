import { createPinia, defineStore } from "pinia";
import { computed, onScopeDispose, ref } from "vue";
import { api, type Entry, type Item, LAST_TICK, POLL_INTERVAL_MS, type Todo } from "../../api";
import { reportFailure } from "../../failure";
import type { Layer } from "../../layer";

const useSearch = defineStore("search", {
  state: () => ({ results: [] as Item[] }),
  actions: {
    // Latent bug a, on purpose: whichever answer arrives last is shown.
    async search(query: string) {
      this.results = await api.search(query);
    },
  },
});

const useItems = defineStore("items", {
  state: () => ({ items: [] as Item[] }),
  actions: {
    async load() {
      this.items = await api.items();
    },
    async create(name: string) {
      const item = await api.createItem(name);
      this.items.push(item);
    },
  },
});

const usePanels = defineStore("panels", {
  state: () => ({ texts: {} as Record<string, string> }),
  actions: {
    async load(id: string) {
      this.texts[id] = (await api.panel(id)).text;
    },
  },
});

const useTodos = defineStore("todos", {
  state: () => ({ todos: [] as Todo[] }),
  actions: {
    async load() {
      this.todos = await api.todos();
    },
    async toggle(todo: Todo) {
      const before = todo.done;
      todo.done = !before;
      try {
        Object.assign(todo, await api.updateTodo(todo.id, !before));
      } catch (error) {
        todo.done = before;
        throw error;
      }
    },
  },
});

const useNotes = defineStore("notes", () => {
  const stored = ref<Entry[]>([]);
  const waiting = ref<string[]>([]);
  let sending = false;

  async function load(): Promise<void> {
    stored.value = await api.notes();
  }

  async function flush(): Promise<void> {
    if (sending) return;
    sending = true;
    try {
      while (navigator.onLine && waiting.value.length > 0) {
        const note = await api.createNote(waiting.value[0]);
        stored.value.push(note);
        waiting.value.shift();
      }
    } catch {
      reportFailure();
    }
    sending = false;
  }

  function add(text: string): void {
    waiting.value.push(text);
    void flush();
  }

  window.addEventListener("online", flush);
  onScopeDispose(() => window.removeEventListener("online", flush));
  return { stored, waiting, load, add };
});

const useCounter = defineStore("counter", {
  state: () => ({ value: 0 }),
  actions: {
    async load() {
      this.value = (await api.counter()).value;
    },
    async increment() {
      this.value = (await api.increment()).value;
    },
  },
});

const useDetails = defineStore("details", () => {
  const byId = ref<Record<string, Entry>>({});
  const details = computed(() => Object.values(byId.value).toSorted((a, b) => Number(a.id) - Number(b.id)));

  async function open(id: string): Promise<void> {
    byId.value[id] = await api.detail(id);
  }

  return { byId, details, open };
});

const useStatus = defineStore("status", () => {
  const tick = ref(0);
  let timer: number | undefined;

  function poll(): void {
    api.status().then(({ value }) => {
      tick.value = value;
      if (value >= LAST_TICK) clearInterval(timer);
    }, reportFailure);
  }

  function watch(): void {
    if (timer !== undefined) return;
    timer = window.setInterval(poll, POLL_INTERVAL_MS);
    poll();
  }

  onScopeDispose(() => clearInterval(timer));
  return { tick, watch };
});

export default {
  plugin: createPinia(),
  useSearch,
  useItems,
  usePanels,
  useTodos,
  useNotes,
  useCounter,
  useDetails,
  useStatus,
} satisfies Layer;
