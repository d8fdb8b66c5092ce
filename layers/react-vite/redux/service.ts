import { createApi, fetchBaseQuery } from "@reduxjs/toolkit/query/react";
import type { Count, Entry, Named, Todo } from "../../layer";
import { replaced } from "../../lists";

const queries = createApi({
  baseQuery: fetchBaseQuery({ baseUrl: "/api/" }),
  endpoints: (build) => ({
    items: build.query<Named[], void>({ query: () => "items" }),
    panel: build.query<Entry, string>({ query: (id) => `panels/${id}` }),
    todos: build.query<Todo[], void>({ query: () => "todos" }),
    notes: build.query<Entry[], void>({ query: () => "notes" }),
    counter: build.query<Count, void>({ query: () => "counter" }),
    detail: build.query<Entry, string>({ query: (id) => `details/${id}` }),
    status: build.query<Count, void>({ query: () => "status" }),
  }),
});

const { updateQueryData } = queries.util;

/** A mutation's answer, or undefined if it failed: the `failed` slice reports that. */
const answerOf = <Answer>(fulfilled: Promise<{ data: Answer }>) => fulfilled.then(({ data }) => data, () => undefined);

export const service = queries.injectEndpoints({
  endpoints: (build) => ({
    createItem: build.mutation<Named, string>({
      query: (name) => ({ url: "items", method: "POST", body: { name } }),
      async onQueryStarted(_name, { dispatch, queryFulfilled }) {
        const item = await answerOf(queryFulfilled);
        if (item) dispatch(updateQueryData("items", undefined, (items) => [...items, item]));
      },
    }),
    toggleTodo: build.mutation<Todo, Todo>({
      query: ({ id, done }) => ({ url: `todos/${id}`, method: "PATCH", body: { done: !done } }),
      async onQueryStarted(todo, { dispatch, queryFulfilled }) {
        const show = (next: Todo) => dispatch(updateQueryData("todos", undefined, (todos) => replaced(todos, next)));
        show({ ...todo, done: !todo.done });
        show((await answerOf(queryFulfilled)) ?? todo);
      },
    }),
    createNote: build.mutation<Entry, string>({
      query: (text) => ({ url: "notes", method: "POST", body: { text } }),
      async onQueryStarted(_text, { dispatch, queryFulfilled }) {
        const note = await answerOf(queryFulfilled);
        if (note) dispatch(updateQueryData("notes", undefined, (notes) => [...notes, note]));
      },
    }),
    increment: build.mutation<Count, void>({
      query: () => ({ url: "counter/increment", method: "POST" }),
      async onQueryStarted(_nothing, { dispatch, queryFulfilled }) {
        const count = await answerOf(queryFulfilled);
        if (count) dispatch(updateQueryData("counter", undefined, () => count));
      },
    }),
  }),
});
