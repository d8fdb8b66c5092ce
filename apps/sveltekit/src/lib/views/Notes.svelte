<script lang="ts">
  import { onMount } from "svelte";
  import type { Layer } from "../layer.ts";

  const { layer }: { layer: Layer } = $props();
  const { stored, waiting } = $derived(layer.notes);
  let text = $state("");

  onMount(() => {
    layer.notes.load();
  });

  function add(): void {
    layer.notes.add(text);
    text = "";
  }
</script>

<svelte:window ononline={() => layer.notes.flush()} />

<label>Note <input data-testid="note-text" autocomplete="off" bind:value={text} /></label>
<button data-testid="add-note" onclick={add}>Add note</button>
<ul data-testid="notes">
  {#each $stored as note}<li data-testid="note">{note.text}</li>{/each}
  {#each $waiting as draft}<li data-testid="note">{draft} (waiting)</li>{/each}
</ul>
