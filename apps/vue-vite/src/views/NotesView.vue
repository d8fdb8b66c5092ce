<script setup lang="ts">
import { ref } from "vue";
import PageFrame from "../components/PageFrame.vue";
import { reportFailure } from "../failure";
import type { Layer } from "../layer";

const { layer } = defineProps<{ layer: Layer }>();
const store = layer.useNotes();
store.load().catch(reportFailure);
const draft = ref("");

function submit(): void {
  store.add(draft.value);
  draft.value = "";
}
</script>

<template>
  <PageFrame title="Notes">
    <label>Note<input v-model="draft" data-testid="note-text" autocomplete="off" /></label>
    <button data-testid="add-note" @click="submit">Add note</button>
    <ul data-testid="notes">
      <li v-for="note in store.stored" :key="note.id" data-testid="note">{{ note.text }}</li>
      <li v-for="(text, position) in store.waiting" :key="position" data-testid="note">{{ text }} (waiting)</li>
    </ul>
  </PageFrame>
</template>
