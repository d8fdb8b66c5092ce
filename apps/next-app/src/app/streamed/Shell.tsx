"use client";

import { type ReactNode, useEffect, useRef } from "react";
import { Page } from "../../views/Page";

export function Shell({ children }: { children: ReactNode }) {
  const hasAsked = useRef(false);
  useEffect(() => {
    if (!hasAsked.current) void fetch("/streamed/open", { method: "POST" });
    hasAsked.current = true;
  }, []);
  return <Page title="Streamed">{children}</Page>;
}
