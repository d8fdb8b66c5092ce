export function TextField(props: { label: string; testId: string; value: string; onInput(value: string): void }) {
  return (
    <label>
      {props.label}
      <input
        data-testid={props.testId}
        autocomplete="off"
        value={props.value}
        onInput={(event) => props.onInput(event.currentTarget.value)}
      />
    </label>
  );
}
