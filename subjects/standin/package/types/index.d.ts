import type { Config, Decider, Mode, ModelOptions, Status, Store } from "../dist/types.js";

export type { Config, Mode, Status, Store };

export interface Runtime {
  readonly mode: Mode;
  readonly status: Status;
  /** Throws for an unknown event. Returns a function that unsubscribes. */
  on(name: string, listener: (payload: any) => void): () => void;
  stores(): Store[];
  inflight(): { id: number; kind: string; name: string; start: number }[];
  decisions(): object[];
  interventions(): object[];
  audit(): object[];
  explain(id: string): object | null;
  summary(): { heldMs: { total: number; max: number }; model: { decisions: number; dropped: number } };
  holdBudgetMs(): number;
  checkNow(): Promise<void>;
}

export declare const GenClass: {
  readonly version: string;
  readonly runtime: Runtime | undefined;
  /** Later calls return the same runtime and drop their options. */
  init(options?: Config): Runtime;
};

export declare function createModelHost(options: ModelOptions): Decider;
export declare function createRuntime(config?: Config): Runtime;
