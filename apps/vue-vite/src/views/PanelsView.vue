<script setup lang="ts">
import PageFrame from "../components/PageFrame.vue";
import { reportFailure } from "../failure";
import type { Layer } from "../layer";

const { layer } = defineProps<{ layer: Layer }>();
const store = layer.usePanels();

function loadBoth(): void {
  Promise.all([store.load("left"), store.load("right")]).catch(reportFailure);
}
</script>

<template>
  <PageFrame title="Panels">
    <button data-testid="load-panels" @click="loadBoth">Load panels</button>
    <p data-testid="panel-left">{{ store.texts.left }}</p>
    <p data-testid="panel-right">{{ store.texts.right }}</p>
  </PageFrame>
</template>
