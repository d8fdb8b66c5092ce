import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { toast } from "sonner";
import { Drawer } from "vaul";
import { send } from "./api.ts";

export function NewTask() {
  const [isOpen, setOpen] = useState(false);
  const add = useMutation({
    mutationFn: (form: FormData) => send("POST", "tasks", { title: form.get("title"), notes: form.get("notes") }),
    onSuccess: () => {
      toast.success("Task added");
      setOpen(false);
    },
  });
  return (
    <Drawer.Root open={isOpen} onOpenChange={setOpen} autoFocus>
      <Drawer.Trigger>New task</Drawer.Trigger>
      <Drawer.Portal>
        <Drawer.Overlay className="backdrop" />
        <Drawer.Content className="drawer">
          <Drawer.Title>Add a task</Drawer.Title>
          <Drawer.Description>It starts in the first column.</Drawer.Description>
          <form action={(form) => add.mutate(form)}>
            <label>
              Title <input name="title" required />
            </label>
            <label>
              Notes <input name="notes" />
            </label>
            <button disabled={add.isPending}>Add</button>
          </form>
        </Drawer.Content>
      </Drawer.Portal>
    </Drawer.Root>
  );
}
