import { useIsFetching, useIsMutating } from "@tanstack/react-query";
import NProgress from "nprogress";
import { useEffect, useState } from "react";
import { Link, Route, Routes } from "react-router";
import { Toaster } from "sonner";
import { send } from "./api.ts";
import { Board } from "./Board.tsx";
import { NewTask } from "./NewTask.tsx";
import { TaskPage } from "./TaskPage.tsx";

const KEEP_ALIVE_MS = 3000;
const TIP_MS = 4000;
const TIPS = [
  "Drag a card by its handle to move it.",
  "A card's title leads to its notes.",
  "Escape closes the drawer.",
  "Space picks up a card whose handle has the focus.",
];

function useProgressBar() {
  const isBusy = useIsFetching() + useIsMutating() > 0;
  useEffect(() => {
    if (!isBusy) return;
    NProgress.start();
    return () => void NProgress.done();
  }, [isBusy]);
}

function useKeepAlive() {
  useEffect(() => {
    const timer = setInterval(() => send("POST", "keep-alive", { time: Date.now() }).catch(() => {}), KEEP_ALIVE_MS);
    return () => clearInterval(timer);
  }, []);
}

function Tip() {
  const [turn, setTurn] = useState(() => Math.floor(Math.random() * TIPS.length));
  useEffect(() => {
    const timer = setInterval(() => setTurn((last) => last + 1), TIP_MS);
    return () => clearInterval(timer);
  }, []);
  return <footer>Tip: {TIPS[turn % TIPS.length]}</footer>;
}

export function App() {
  useProgressBar();
  useKeepAlive();
  return (
    <>
      <header>
        <h1>
          <Link to="/">Task board</Link>
        </h1>
        <NewTask />
      </header>
      <Routes>
        <Route index element={<Board />} />
        <Route path="tasks/:id" element={<TaskPage />} />
      </Routes>
      <Tip />
      <Toaster />
    </>
  );
}
