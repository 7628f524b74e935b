/** The api as React hooks. An answer is kept until a change says that it is out of date. */

import { keepPreviousData, QueryClient, useMutation, useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import { toastError } from "@/components/Toasts";
import { type Argument, call, type Operation, type Result } from "./call";
import type { ApiError, Topic } from "./generated";
import { onChange } from "./live";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: ApiError;
  }
}

/** The operations that only read, with the topics that their answers depend on. */
const reads = {
  attachment: [],
  backlog: ["status", "setup", "notices", "machine"],
  branches: [],
  changes: ["checkpoints", "feed", "machine"],
  checkLog: [],
  checkpoints: ["checkpoints"],
  config: ["setup"],
  configSchema: [],
  defaultTeam: ["machine"],
  diff: ["checkpoints"],
  doctor: [],
  feed: ["feed"],
  goal: ["setup"],
  initPlan: ["setup", "machine"],
  machineConfig: ["machine"],
  memory: ["setup"],
  notices: ["notices"],
  openIssues: [],
  pairing: ["machine"],
  pastRun: [],
  pastRuns: ["thread"],
  patch: [],
  payers: ["setup", "machine"],
  providers: [],
  pullRequestPreview: ["checkpoints", "feed"],
  quota: ["machine"],
  readTasks: ["status"],
  readSetting: [],
  readiness: ["setup"],
  report: ["status", "notices", "checkpoints", "feed", "setup", "machine"],
  restorePreview: [],
  sandbox: ["setup"],
  status: ["status", "setup", "notices", "machine"],
  task: [],
  taskPullRequests: [],
  tasks: ["status"],
  team: ["setup", "machine"],
  timeline: ["thread"],
  trustedFolders: ["machine"],
  trustPreview: ["setup", "machine"],
  workspaces: ["machine", "status", "notices"],
} satisfies Partial<Record<Operation, Topic[]>>;

type Read = keyof typeof reads;

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Infinity, gcTime: 30_000, retry: false, networkMode: "always" },
    mutations: { gcTime: 0, networkMode: "always" },
  },
});

/** The reads being refreshed, and whether each must be refreshed once more. */
const refreshing = new Map<Read, { again: boolean; done: Promise<void> }>();

/** Resolves once the answer is newer than this call. A read under way ends, and is repeated. */
export function refresh(name: Read): Promise<void> {
  const underWay = refreshing.get(name);
  if (underWay) {
    underWay.again = true;
    return underWay.done;
  }
  const state = { again: true, done: Promise.resolve() };
  const repeat = async () => {
    while (state.again) {
      const reading = queryClient
        .getQueryCache()
        .findAll({ queryKey: [name], fetchStatus: "fetching" });
      await Promise.allSettled(reading.map((query) => query.promise));
      state.again = false;
      await queryClient.invalidateQueries({ queryKey: [name] }, { cancelRefetch: false });
    }
    refreshing.delete(name);
  };
  refreshing.set(name, state);
  state.done = repeat();
  return state.done;
}

for (const [name, topics] of Object.entries<Topic[]>(reads)) {
  if (topics.length > 0) onChange(topics, () => refresh(name as Read));
}

interface ReadOptions {
  enabled?: boolean;
  /** Keep showing the last argument's answer while the next one loads. */
  keep?: boolean;
  /** Read again each time it is shown, since no change announces all that it depends on. */
  fresh?: boolean;
  /** Read when it is first shown, and not again unasked. */
  once?: boolean;
}

export function useRead<N extends Read>(name: N, argument: Argument<N>, options: ReadOptions = {}) {
  return useQuery({
    queryKey: [name, argument],
    queryFn: (): Promise<Result<N>> => call(name, argument),
    enabled: options.enabled,
    placeholderData: options.keep ? keepPreviousData : undefined,
    ...(options.once && { gcTime: 0 }),
    ...(options.fresh && { gcTime: 0, refetchOnWindowFocus: "always" }),
  });
}

/** Reads before anything asks. A failure is left for whatever shows the answer. */
export async function preload<N extends Read>(name: N, argument: Argument<N>) {
  const queryKey = [name, argument];
  await queryClient.prefetchQuery({ queryKey, queryFn: () => call(name, argument) });
  return queryClient.getQueryData<Result<N>>(queryKey);
}

interface ActionOptions<Answer> {
  onSuccess?(answer: Answer): void;
  /** The caller shows the error in place; otherwise it is a toast. */
  inline?: boolean;
  /** It stays under way until these are read again, so its button is never offered stale. */
  refreshes?: Read[];
  /** A call may begin while another is under way. Otherwise such a call does nothing. */
  overlaps?: boolean;
}

const REFRESH_MS = 1500;
const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Work of several steps, or of the shell's, with its progress and its error. */
export function useTask<Answer, Input = void>(
  work: (input: Input) => Promise<Answer>,
  { onSuccess, inline, refreshes = [], overlaps }: ActionOptions<Answer> = {},
) {
  // `isPending` follows a render later, which is too late for a second press.
  const underWay = useRef(false);
  const task = useMutation<Answer, ApiError, Input>({
    async mutationFn(input) {
      try {
        return await work(input);
      } finally {
        // A run that is busy keeps a read refreshing, and must not keep a button busy too.
        await Promise.race([Promise.all(refreshes.map(refresh)), pause(REFRESH_MS)]);
        underWay.current = false;
      }
    },
    onSuccess,
    onError: inline ? undefined : toastError,
  });
  const mutate = (input: Input) => {
    if (underWay.current && !overlaps) return;
    underWay.current = true;
    task.mutate(input);
  };
  return { ...task, mutate };
}

export function useAction<N extends Operation>(name: N, options?: ActionOptions<Result<N>>) {
  return useTask((argument: Argument<N>): Promise<Result<N>> => call(name, argument), options);
}
