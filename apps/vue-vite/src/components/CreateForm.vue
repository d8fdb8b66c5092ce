<script setup lang="ts">
import { ref } from "vue";
import { reportFailure } from "../failure";

const { create } = defineProps<{ create: (name: string) => Promise<void> }>();
const name = ref("");

function submit(): void {
  create(name.value).then(() => (name.value = ""), reportFailure);
}
</script>

<template>
  <div>
    <label>Name<input v-model="name" data-testid="name" autocomplete="off" /></label>
    <button data-testid="create" @click="submit">Create</button>
  </div>
</template>
