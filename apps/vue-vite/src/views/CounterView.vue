<script setup lang="ts">
import PageFrame from "../components/PageFrame.vue";
import { reportFailure } from "../failure";
import type { Layer } from "../layer";

const { layer } = defineProps<{ layer: Layer }>();
const store = layer.useCounter();
store.load().catch(reportFailure);
</script>

<template>
  <PageFrame title="Counter">
    <button data-testid="increment" @click="store.increment().catch(reportFailure)">Add one</button>
    <p data-testid="counter">{{ store.value }}</p>
  </PageFrame>
</template>
