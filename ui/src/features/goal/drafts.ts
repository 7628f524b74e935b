import type { EditedText } from "@/api/generated";
import { createKeptStore } from "@/lib/kept";
import { useStore } from "@/lib/store";

/** Unsaved text, with the version that it began from. */
type Draft = Omit<EditedText, "held"> | null;

export const drafts = {
  goal: createKeptStore<Draft>("goal", null),
  memory: createKeptStore<Draft>("memory", null),
};

export function useHasUnsavedText(): boolean {
  return [useStore(drafts.goal), useStore(drafts.memory)].some(Boolean);
}
