import { useState } from "react";
import { useTask } from "@/api/queries";
import { Button, type ButtonProps } from "./Button";
import { Dialog } from "./Dialog";

interface Props extends Omit<ButtonProps, "onClick"> {
  question: string;
  consequence: string;
  /** The dialog's own button. */
  yes: string;
  run(): Promise<unknown>;
}

/** A button for what cannot be taken back, which asks first. */
export function ConfirmButton({ question, consequence, yes, run, ...button }: Props) {
  const [asking, setAsking] = useState(false);
  const task = useTask(run, { inline: true, onSuccess: () => setAsking(false) });
  return (
    <>
      <Button
        {...button}
        onClick={() => {
          task.reset();
          setAsking(true);
        }}
      />
      {asking && (
        <Dialog
          title={question}
          description={consequence}
          onClose={() => setAsking(false)}
          error={task.error}
          confirm={{ label: yes, busy: task.isPending, run: () => task.mutate() }}
        />
      )}
    </>
  );
}
