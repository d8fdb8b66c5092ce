<script setup lang="ts">
import type { Item } from "../api";

defineProps<{ kind: "result" | "item"; items: Item[] }>();
</script>

<template>
  <ul :data-testid="`${kind}s`">
    <li v-for="item in items" :key="item.id" :data-testid="kind">{{ item.name }}</li>
  </ul>
</template>
