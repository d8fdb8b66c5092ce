export type Mode = "observe" | "guard" | "heal";

export interface ModelOptions {
  baseUrl?: string;
  ortWasmPaths?: string;
  worker?: boolean;
  inlineFallback?: boolean;
  workerFactory?: () => Worker;
  maxDecisionsPerMinute?: number;
}

export interface Decider {
  readonly status: Status;
  ready(): Promise<unknown>;
  evaluate(question: { state: string; timeoutMs?: number }): Promise<unknown>;
}

export interface VisualOptions {
  on?: boolean;
  fix?: boolean;
  lowEnd?: "light" | "full";
}

export type Bug = "second-send" | "header-iterator" | "form-id" | "late-cancel";

export interface Config {
  mode?: Mode;
  aggressiveness?: string | number;
  detect?: "likely" | "possible";
  devtools?: unknown;
  autoState?: unknown;
  plugins?: { name: string; setup(api: object): unknown }[];
  model?: false | ModelOptions;
  decider?: Decider;
  policy?: { holdBudgetMs?: "auto" | number };
  learn?: { expectations?: boolean; persist?: boolean };
  visual?: boolean | VisualOptions;
  /** Stand-in only: added to each decision's time. In a list, the first is what it expects and the last repeats. */
  standinDelayMs?: number | number[];
  /** Stand-in only. */
  standinBugs?: Bug[];
}

export interface Status {
  state: "off" | "loading" | "ready" | "error" | "skipped" | "disabled";
  [field: string]: unknown;
}

export interface Bus {
  on(name: string, listener: (payload: any) => void): () => void;
  emit(name: string, payload: object): void;
}

/** One real click or keystroke. */
export interface Gesture {
  type: string;
  control: Element;
  at: number;
}

export interface Call {
  id: number;
  kind: "fetch" | "xhr" | "ws";
  name: string;
  start: number;
  method: string;
  /** Null when reading it could have run the caller's code. */
  url: URL | null;
  gesture: Gesture | null;
  /** Undefined when it cannot be compared with another's. */
  body?: string | Promise<string | undefined>;
  /** A newer call for the same thing was answered first. */
  overtakenBy?: Call;
}

export interface Situation {
  trigger: "request" | "delivery" | "failure";
  subject: string;
  diagnosis: "stale" | "duplicate" | "failing";
  detection: "likely" | "possible";
  /** What the rules would do about it. */
  action?: "discard" | "coalesce" | "block";
}

export interface Store {
  name: string;
  kind: "adapter" | "observed";
  source: "react" | "redux" | "devtools";
  writable: boolean;
  fields: number;
  version: number;
}
