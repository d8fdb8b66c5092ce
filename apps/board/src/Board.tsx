import { DndContext, type DragEndEvent, DragOverlay, useDndContext, useDraggable, useDroppable } from "@dnd-kit/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { toast } from "sonner";
import { client, send, tasksQuery } from "./api.ts";
import { type Column, COLUMNS, type Task } from "./task.ts";
import { TaskLink } from "./TaskLink.tsx";

function Card({ task }: { task: Task }) {
  const { setNodeRef, attributes, listeners, isDragging } = useDraggable({ id: task.id });
  return (
    <li ref={setNodeRef} className={isDragging ? "card lifted" : "card"}>
      <TaskLink task={task} />
      <button {...attributes} {...listeners} aria-label={`Move ${task.title}`}>
        ⠿
      </button>
    </li>
  );
}

function Lane({ column, tasks }: { column: Column; tasks: Task[] }) {
  const { setNodeRef, isOver } = useDroppable({ id: column });
  return (
    <section ref={setNodeRef} aria-label={column} className={isOver ? "over" : undefined}>
      <h2>
        {column} ({tasks.length})
      </h2>
      <ul>
        {tasks.map((task) => (
          <Card key={task.id} task={task} />
        ))}
      </ul>
    </section>
  );
}

function Overlay({ tasks }: { tasks: Task[] }) {
  const { active } = useDndContext();
  const task = tasks.find(({ id }) => id === active?.id);
  return <DragOverlay>{task && <div className="card">{task.title}</div>}</DragOverlay>;
}

export function Board() {
  const { data: tasks, error } = useQuery(tasksQuery);
  const move = useMutation({
    mutationFn: ({ id, column }: Task) => send<Task>("PATCH", `tasks/${id}`, { column }),
    onMutate: (moved) =>
      client.setQueryData(tasksQuery.queryKey, (all) => all?.map((task) => (task.id === moved.id ? moved : task))),
    onSuccess: ({ column }) => toast.success(`Moved to ${column}`),
  });
  if (!tasks) return <main>{error?.message ?? "Loading…"}</main>;

  const drop = ({ active, over }: DragEndEvent) => {
    const task = tasks.find(({ id }) => id === active.id);
    if (task && over && over.id !== task.column) move.mutate({ ...task, column: over.id as Column });
  };
  return (
    <DndContext onDragEnd={drop}>
      <main className="board">
        {COLUMNS.map((column) => (
          <Lane key={column} column={column} tasks={tasks.filter((task) => task.column === column)} />
        ))}
      </main>
      <Overlay tasks={tasks} />
    </DndContext>
  );
}
