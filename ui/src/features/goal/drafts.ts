import { call } from "@/api/call";
import type { ApiError, EditedText } from "@/api/generated";
import { refresh } from "@/api/queries";
import { showTab } from "@/features/project/view";
import { draftStore } from "@/lib/drafts";
import { useStore } from "@/lib/store";

/** Unsaved text, with the version that it began from. */
type Draft = Omit<EditedText, "held"> | null;

export const drafts = {
  goal: draftStore<Draft>("goal", null),
  memory: draftStore<Draft>("memory", null),
};

export function useHasUnsavedText(): boolean {
  return [useStore(drafts.goal), useStore(drafts.memory)].some(Boolean);
}

/** Saves what the Goal tab holds. If the file has changed since, that tab shows both versions. */
export async function saveTextDrafts() {
  for (const [which, operation] of [
    ["goal", "saveGoal"],
    ["memory", "saveMemory"],
  ] as const) {
    const edited = drafts[which].get();
    if (!edited) continue;
    await call(operation, edited).catch((error: ApiError) => {
      if (error.kind !== "conflict") throw error;
      showTab("Goal");
      throw { ...error, hint: "Keep one of the two versions, then start the run." };
    });
    drafts[which].set(null);
    await refresh(which);
  }
}

/** A new run empties the files. What was typed before it is for that run, and is no conflict. */
export async function carryDraftsOver() {
  for (const which of ["goal", "memory"] as const) {
    const edited = drafts[which].get();
    if (edited) drafts[which].set({ ...edited, version: (await call(which, null)).version });
  }
}
