<script lang="ts">
  import CreateForm from "./CreateForm.svelte";
  import NameList from "./NameList.svelte";
  import type { Layer } from "../layer.ts";

  const { layer }: { layer: Layer } = $props();
</script>

<CreateForm model={layer.items} />
<NameList kind="item" entries={layer.items.items} />
