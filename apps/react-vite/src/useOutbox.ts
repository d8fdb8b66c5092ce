import { useCallback, useEffect, useRef, useState } from "react";

/**
 * Sends texts one at a time, in order, and only while online, for layers whose library has no such queue.
 * A text that fails stays first in line until the next one is added or the connection returns.
 */
export function useOutbox(send: (text: string) => Promise<unknown>) {
  const queue = useRef<string[]>([]);
  const sending = useRef(false);
  const [waiting, setWaiting] = useState<string[]>([]);
  const [failed, setFailed] = useState(false);

  const flush = useCallback(async () => {
    if (sending.current) return;
    sending.current = true;
    try {
      while (queue.current.length > 0 && navigator.onLine) {
        await send(queue.current[0]);
        queue.current = queue.current.slice(1);
        setWaiting(queue.current);
      }
    } catch {
      setFailed(true);
    }
    sending.current = false;
  }, [send]);

  useEffect(() => {
    window.addEventListener("online", flush);
    return () => window.removeEventListener("online", flush);
  }, [flush]);

  function add(text: string) {
    queue.current = [...queue.current, text];
    setWaiting(queue.current);
    void flush();
  }

  return { waiting, failed, add };
}
