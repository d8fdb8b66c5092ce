<script lang="ts">
  import "../base.css";
  import type { LayoutProps } from "./$types";

  const { children }: LayoutProps = $props();
</script>

{@render children()}
