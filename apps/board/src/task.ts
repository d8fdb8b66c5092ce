export const COLUMNS = ["To do", "Doing", "Done"] as const;

export type Column = (typeof COLUMNS)[number];

export interface Task {
  id: number;
  title: string;
  notes: string;
  column: Column;
}
