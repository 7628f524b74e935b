/** The api as React hooks. An answer is kept until a change says that it is out of date. */

import { keepPreviousData, QueryClient, useMutation, useQuery } from "@tanstack/react-query";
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
  changes: ["checkpoints", "feed", "machine"],
  checkpoints: ["checkpoints"],
  config: ["setup"],
  configSchema: [],
  defaultTeam: ["machine"],
  diff: ["checkpoints"],
  doctor: [],
  goal: ["setup"],
  initPlan: ["setup", "machine"],
  machineConfig: ["machine"],
  memory: ["setup"],
  notices: ["notices"],
  pairing: ["machine"],
  pastRun: [],
  pastRuns: ["thread"],
  patch: [],
  providers: [],
  quota: ["machine"],
  report: ["status", "notices", "checkpoints", "feed", "setup", "machine"],
  restorePreview: ["checkpoints"],
  status: ["status", "setup", "notices", "machine"],
  team: ["setup", "machine"],
  timeline: ["thread"],
  trustedFolders: ["machine"],
  trustPreview: ["setup"],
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
const refreshing = new Map<string, boolean>();

/** A read that is under way may be stale already, so it ends and is then repeated. */
export async function refresh(name: Read) {
  const underWay = refreshing.has(name);
  refreshing.set(name, true);
  if (underWay) return;
  while (refreshing.get(name)) {
    refreshing.set(name, queryClient.isFetching({ queryKey: [name] }) > 0);
    await queryClient.invalidateQueries({ queryKey: [name] }, { cancelRefetch: false });
  }
  refreshing.delete(name);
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
}

export function useRead<N extends Read>(name: N, argument: Argument<N>, options: ReadOptions = {}) {
  return useQuery({
    queryKey: [name, argument],
    queryFn: (): Promise<Result<N>> => call(name, argument),
    enabled: options.enabled,
    placeholderData: options.keep ? keepPreviousData : undefined,
    ...(options.fresh && { gcTime: 0, refetchOnWindowFocus: "always" }),
  });
}

interface ActionOptions<Answer> {
  onSuccess?(answer: Answer): void;
  /** The caller shows the error in place; otherwise it is a toast. */
  inline?: boolean;
}

/** Work of several steps, or of the shell's, with its progress and its error. */
export function useTask<Answer, Input = void>(
  work: (input: Input) => Promise<Answer>,
  { onSuccess, inline }: ActionOptions<Answer> = {},
) {
  return useMutation<Answer, ApiError, Input>({
    mutationFn: work,
    onSuccess,
    onError: inline ? undefined : toastError,
  });
}

export function useAction<N extends Operation>(name: N, options?: ActionOptions<Result<N>>) {
  return useTask((argument: Argument<N>): Promise<Result<N>> => call(name, argument), options);
}
