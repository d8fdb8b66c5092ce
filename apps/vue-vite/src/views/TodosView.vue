<script setup lang="ts">
import PageFrame from "../components/PageFrame.vue";
import { reportFailure } from "../failure";
import type { Layer } from "../layer";

const { layer } = defineProps<{ layer: Layer }>();
const store = layer.useTodos();
store.load().catch(reportFailure);
</script>

<template>
  <PageFrame title="Todos">
    <ul data-testid="todos">
      <li v-for="todo in store.todos" :key="todo.id" data-testid="todo">
        <label>
          <input
            type="checkbox"
            :data-testid="`toggle-${todo.id}`"
            :checked="todo.done"
            @change="store.toggle(todo).catch(reportFailure)"
          />
          <span>{{ todo.title }}: {{ todo.done ? "done" : "open" }}</span>
        </label>
      </li>
    </ul>
  </PageFrame>
</template>
