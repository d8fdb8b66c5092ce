<script setup lang="ts">
import PageFrame from "../components/PageFrame.vue";
import { reportFailure } from "../failure";
import type { Layer } from "../layer";

const { layer } = defineProps<{ layer: Layer }>();
const store = layer.useDetails();
const status = layer.useStatus();
const DETAIL_IDS = ["1", "2", "3", "4", "5", "6"];
</script>

<template>
  <PageFrame title="Details">
    <button data-testid="watch" @click="status.watch()">Watch status</button>
    <button v-for="id in DETAIL_IDS" :key="id" :data-testid="`open-${id}`" @click="store.open(id).catch(reportFailure)">
      Open {{ id }}
    </button>
    <p data-testid="tick">{{ status.tick }}</p>
    <ul data-testid="details">
      <li v-for="detail in store.details" :key="detail.id" data-testid="detail">{{ detail.text }}</li>
    </ul>
  </PageFrame>
</template>
