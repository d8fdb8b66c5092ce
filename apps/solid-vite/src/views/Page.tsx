import { type ParentProps, Show } from "solid-js";
import { failed } from "../failure";

export function Page(props: ParentProps<{ title: string }>) {
  return (
    <main data-ready>
      <h1>{props.title}</h1>
      {props.children}
      <Show when={failed()}>
        <p data-testid="error" role="alert">
          Something went wrong.
        </p>
      </Show>
    </main>
  );
}
