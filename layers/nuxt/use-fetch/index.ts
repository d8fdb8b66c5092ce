import { type Count, type Entry, type Item, LAST_TICK, POLL_INTERVAL_MS, type Todo } from "../../api";
import { reportFailure } from "../../failure";
import type { Layer } from "../../layer";

// useFetch starts by itself, so a view has nothing to load.
const load = async () => {};

/** Only the browser reaches the API. Deep, because the actions change the data in place. */
function useLoaded<T>(path: string, initial: T): Ref<T> {
  const { data, error } = useFetch(path, { server: false, deep: true, default: () => initial });
  watch(error, reportFailure);
  return data as Ref<T>;
}

async function toggle(todo: Todo): Promise<void> {
  const before = todo.done;
  todo.done = !before;
  try {
    Object.assign(todo, await $fetch<Todo>(`/api/todos/${todo.id}`, { method: "PATCH", body: { done: !before } }));
  } catch (error) {
    todo.done = before;
    throw error;
  }
}

export default {
  useSearch() {
    const q = ref("");
    // With one key for all queries, each search cancels the one before it.
    const { data, error, execute } = useFetch<Item[]>("/api/search", {
      key: "search",
      query: { q },
      immediate: false,
      watch: false,
    });
    watch(error, reportFailure);
    async function search(query: string): Promise<void> {
      q.value = query;
      await execute();
    }
    return reactive({ results: computed(() => data.value ?? []), search });
  },

  useItems() {
    const items = useLoaded<Item[]>("/api/items", []);
    async function create(name: string): Promise<void> {
      const item = await $fetch<Item>("/api/items", { method: "POST", body: { name } });
      items.value.push(item);
    }
    return reactive({ items, load, create });
  },

  usePanels() {
    const texts = useState<Record<string, string>>("panels", () => ({}));
    async function loadPanel(id: string): Promise<void> {
      texts.value[id] = (await $fetch<Entry>(`/api/panels/${id}`)).text;
    }
    return reactive({ texts, load: loadPanel });
  },

  useTodos: () => reactive({ todos: useLoaded<Todo[]>("/api/todos", []), load, toggle }),

  useNotes() {
    const stored = useLoaded<Entry[]>("/api/notes", []);
    const waiting = useState<string[]>("waiting", () => []);
    let sending = false;

    async function flush(): Promise<void> {
      if (sending) return;
      sending = true;
      try {
        while (navigator.onLine && waiting.value.length > 0) {
          const note = await $fetch<Entry>("/api/notes", { method: "POST", body: { text: waiting.value[0] } });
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

    onMounted(() => window.addEventListener("online", flush));
    onUnmounted(() => window.removeEventListener("online", flush));
    return reactive({ stored, waiting, load, add });
  },

  useCounter() {
    const counter = useLoaded<Count>("/api/counter", { value: 0 });
    async function increment(): Promise<void> {
      counter.value = await $fetch<Count>("/api/counter/increment", { method: "POST" });
    }
    return reactive({ value: computed(() => counter.value.value), load, increment });
  },

  useDetails() {
    // An object lists keys that are whole numbers in their order.
    const byId = useState<Record<string, Entry>>("details", () => ({}));
    async function open(id: string): Promise<void> {
      byId.value[id] = await $fetch<Entry>(`/api/details/${id}`);
    }
    return reactive({ details: computed(() => Object.values(byId.value)), open });
  },

  useStatus() {
    // By default a refresh cancels the one before it, so slow answers would never show.
    const { data, error, refresh } = useFetch<Count>("/api/status", { immediate: false, dedupe: "defer" });
    const tick = computed(() => data.value?.value ?? 0);
    let timer: number | undefined;

    function start(): void {
      if (timer !== undefined) return;
      timer = window.setInterval(() => refresh(), POLL_INTERVAL_MS);
      void refresh();
    }

    watch(error, reportFailure);
    watch(tick, (value) => value >= LAST_TICK && clearInterval(timer));
    onUnmounted(() => clearInterval(timer));
    return reactive({ tick, watch: start });
  },
} satisfies Layer;
