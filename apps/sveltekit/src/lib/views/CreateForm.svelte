<script lang="ts">
  import { onMount } from "svelte";
  import type { ItemsModel } from "../layer.ts";

  const { model }: { model: ItemsModel } = $props();
  let name = $state("");

  onMount(() => {
    model.load();
  });

  async function create(): Promise<void> {
    if (await model.create(name)) name = "";
  }
</script>

<div>
  <label>Name <input data-testid="name" autocomplete="off" bind:value={name} /></label>
  <button data-testid="create" onclick={create}>Create</button>
</div>
