/** The list with `row` in place of the one that has its id. */
export function replaced<Row extends { id: string }>(rows: Row[], row: Row): Row[] {
  return rows.map((other) => (other.id === row.id ? row : other));
}

/** The list with `value` at its end, unless it is there already. */
export function including<Value>(values: Value[], value: Value): Value[] {
  return values.includes(value) ? values : [...values, value];
}
