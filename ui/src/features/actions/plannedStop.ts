import { draftStore } from "@/lib/drafts";

/** The stop time, as `HH:MM`, that was chosen for a start which is yet to come. */
export const plannedStop = draftStore<string | null>("stop-time", null);
