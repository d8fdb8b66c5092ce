import { type ReactNode, useEffect, useRef } from "react";
import { useFailed } from "../failure";

export function Page({ title, children }: { title: string; children: ReactNode }) {
  const main = useRef<HTMLElement>(null);
  const failed = useFailed();
  useEffect(() => main.current?.setAttribute("data-ready", ""), []);
  return (
    <main ref={main}>
      <h1>{title}</h1>
      {children}
      {failed && (
        <p data-testid="error" role="alert">
          Something went wrong.
        </p>
      )}
    </main>
  );
}
