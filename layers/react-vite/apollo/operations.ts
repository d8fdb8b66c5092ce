import { gql, type TypedDocumentNode } from "@apollo/client";
import type { Count, Entry, Named, Todo } from "../../layer";

type Operation<Data, Variables = Record<string, never>> = TypedDocumentNode<Data, Variables>;

export const SEARCH: Operation<{ search: Named[] }, { q: string }> = gql`
  query Search($q: String!) { search(q: $q) { id name } }
`;
export const ITEMS: Operation<{ items: Named[] }> = gql`
  query Items { items { id name } }
`;
export const CREATE_ITEM: Operation<{ createItem: Named }, { name: string }> = gql`
  mutation CreateItem($name: String!) { createItem(name: $name) { id name } }
`;
export const PANEL: Operation<{ panel: Entry }, { id: string }> = gql`
  query Panel($id: ID!) { panel(id: $id) { id text } }
`;
export const TODOS: Operation<{ todos: Todo[] }> = gql`
  query Todos { todos { id title done } }
`;
export const UPDATE_TODO: Operation<{ updateTodo: Todo & { __typename: "Todo" } }, { id: string; done: boolean }> = gql`
  mutation UpdateTodo($id: ID!, $done: Boolean!) { updateTodo(id: $id, done: $done) { id title done } }
`;
export const NOTES: Operation<{ notes: Entry[] }> = gql`
  query Notes { notes { id text } }
`;
export const CREATE_NOTE: Operation<{ createNote: Entry }, { text: string }> = gql`
  mutation CreateNote($text: String!) { createNote(text: $text) { id text } }
`;
export const COUNTER: Operation<{ counter: Count }> = gql`
  query Counter { counter { value } }
`;
export const INCREMENT: Operation<{ increment: Count }> = gql`
  mutation Increment { increment { value } }
`;
export const DETAIL: Operation<{ detail: Entry }, { id: string }> = gql`
  query Detail($id: ID!) { detail(id: $id) { id text } }
`;
export const DETAIL_FIELDS: Operation<Entry> = gql`
  fragment DetailFields on Detail { id text }
`;
export const STATUS: Operation<{ status: Count }> = gql`
  query Status { status { value } }
`;
