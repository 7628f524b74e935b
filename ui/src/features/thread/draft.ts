import { call } from "@/api/call";
import type { ApiError } from "@/api/generated";
import { toast } from "@/components/Toasts";
import { draftStore } from "@/lib/drafts";
import { plural } from "@/lib/format";

interface Draft {
  text: string;
  /** A participant's id, `ALL_TASKS` or `OWN_RUN`; empty until the user chooses. */
  to: string;
  /** The paths of images that are stored already. */
  attachments: string[];
}

/** Recipients that no participant's id can be. */
export const [ALL_TASKS, OWN_RUN] = ["* tasks", "* run"];

const IMAGE_BYTES = 20 * 1024 * 1024;

export const emptyDraft: Draft = { text: "", to: "", attachments: [] };

/** The message being written. */
export const draft = draftStore("message", emptyDraft);

export function editDraft(change: Partial<Draft>) {
  draft.set({ ...draft.get(), ...change });
}

/** Emptied at once, so that the next message can be typed; a refused one is put back. */
export async function sendDraft(now: boolean) {
  const { text, to, attachments } = draft.get();
  draft.set(emptyDraft);
  try {
    // A recipient who has left the team is no longer shown as one.
    const stays = to && (await call("team", null)).participants.some(({ id }) => id === to);
    await call("send", { text, to: stays ? to : null, now, attachments });
  } catch (error) {
    draft.set({ text: text + draft.get().text, to, attachments });
    throw error;
  }
}

export async function sendDraftToTasks() {
  const { text, to } = draft.get();
  editDraft({ text: "" });
  try {
    const { tasks } = await call("sendToTasks", { text });
    toast(
      `Sent to ${plural(tasks.length, "task")}`,
      "Those that are complete keep their proof, and did not get it.",
    );
  } catch (error) {
    editDraft({ text: text + draft.get().text, to });
    throw error;
  }
}

function toBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

export async function attach(files: File[]) {
  for (const file of files) {
    // The api refuses it too, but only after all of it has been read and sent.
    if (file.size > IMAGE_BYTES) {
      const message = `${file.name} is larger than 20 MiB.`;
      throw { kind: "invalid", message, hint: "Attach a smaller image." } satisfies ApiError;
    }
    const { path } = await call("attach", { base64: await toBase64(file) });
    addImage(path);
  }
}

export function addImage(path: string) {
  editDraft({ attachments: [...new Set([...draft.get().attachments, path])] });
}

/** WebKitGTK leaves an image out of the paste event, and gives it only when it is asked. */
export async function imagesOnClipboard(): Promise<File[]> {
  const items = await navigator.clipboard.read();
  const images = items.flatMap((item) => {
    const type = item.types.find((type) => type.startsWith("image/"));
    return type ? [item.getType(type)] : [];
  });
  return (await Promise.all(images)).map((image) => new File([image], "The pasted image"));
}
