import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate, useParams } from "react-router";
import { toast } from "sonner";
import { send, taskQuery } from "./api.ts";

export function TaskPage() {
  const id = Number(useParams().id);
  const navigate = useNavigate();
  const remove = useMutation({
    mutationFn: () => send("DELETE", `tasks/${id}`),
    onSuccess: () => {
      toast.success("Task deleted");
      navigate("/");
    },
  });
  const { data: task, error } = useQuery({ ...taskQuery(id), enabled: !remove.isPending && !remove.isSuccess });
  if (error || !task) return <main>{error?.message ?? "Loading…"}</main>;
  return (
    <main>
      <h2>{task.title}</h2>
      <p>{task.notes}</p>
      <p>Column: {task.column}</p>
      <button disabled={remove.isPending} onClick={() => remove.mutate()}>
        Delete
      </button>
    </main>
  );
}
