type Props = { label: string; testId: string; value: string; onChange(value: string): void };

export function TextField({ label, testId, value, onChange }: Props) {
  return (
    <label>
      {label}
      <input data-testid={testId} autoComplete="off" value={value} onChange={(event) => onChange(event.target.value)} />
    </label>
  );
}
