<script lang="ts">
  import { onMount } from "svelte";
  import type { Layer } from "../layer.ts";

  const { layer }: { layer: Layer } = $props();
  const { todos } = $derived(layer.todos);

  onMount(() => {
    layer.todos.load();
  });
</script>

<ul data-testid="todos">
  {#each $todos as todo (todo.id)}
    <li data-testid="todo">
      <label>
        <input type="checkbox" data-testid="toggle-{todo.id}" checked={todo.done} onchange={() => layer.todos.toggle(todo)} />
        {todo.title}: {todo.done ? "done" : "open"}
      </label>
    </li>
  {/each}
</ul>
