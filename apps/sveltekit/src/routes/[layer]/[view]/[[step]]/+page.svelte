<script lang="ts">
  import { onMount } from "svelte";
  import type { PageProps } from "./$types";

  const { data, params }: PageProps = $props();
  const failed = $derived(data.layer.failed);
  let ready = $state(false);

  onMount(() => {
    ready = true;
  });
</script>

<svelte:head><title>SvelteKit: {params.view}</title></svelte:head>

<main data-ready={ready ? "" : undefined}>
  <h1>SvelteKit: {params.view}</h1>
  <data.View layer={data.layer} />
  {#if $failed}<p data-testid="error" role="alert">Something went wrong.</p>{/if}
</main>
