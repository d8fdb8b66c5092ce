import { useCallback, useEffect, useRef, useState } from "react";
import { api, type Entry } from "./api";
import { reportFailure } from "./failure";

/** Holds new notes, and sends them one at a time while the browser is online. */
export function useOutbox(onStored: (note: Entry) => void): { waiting: string[]; add(text: string): void } {
  const [waiting, setWaiting] = useState<string[]>([]);
  const queue = useRef<string[]>([]);
  const sending = useRef(false);

  const flush = useCallback(async () => {
    if (sending.current) return;
    sending.current = true;
    try {
      while (navigator.onLine && queue.current.length > 0) {
        onStored(await api.createNote(queue.current[0]));
        queue.current = queue.current.slice(1);
        setWaiting(queue.current);
      }
    } catch {
      reportFailure();
    }
    sending.current = false;
  }, [onStored]);

  useEffect(() => {
    window.addEventListener("online", flush);
    return () => window.removeEventListener("online", flush);
  }, [flush]);

  function add(text: string): void {
    queue.current = [...queue.current, text];
    setWaiting(queue.current);
    void flush();
  }

  return { waiting, add };
}
