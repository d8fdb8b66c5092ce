<script setup lang="ts">
import type { Component } from "vue";
import type { Layer } from "../../layer";

const layers = import.meta.glob<Layer>("../../layers/*/index.ts", { import: "default" });
const views = import.meta.glob<Component>("../../views/*View.vue", { import: "default", eager: true });

const { params } = useRoute();
const viewName = String(params.view).replace(/^./, (letter) => letter.toUpperCase());
const view = views[`../../views/${viewName}View.vue`];
const importLayer = layers[`../../layers/${params.layer}/index.ts`];
if (!view || !importLayer) throw createError({ status: 404, statusText: "No such layer or view" });
const layer = await importLayer();
</script>

<template>
  <component :is="view" :layer="layer" />
</template>
