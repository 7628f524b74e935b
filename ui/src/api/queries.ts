/** The api as React hooks. An answer is kept until a change says that it is out of date. */

import { MutationCache, QueryClient } from "@tanstack/react-query";
import { toastError } from "@/components/Toasts";
import type { ApiError } from "./generated";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: ApiError;
  }
}

export const queryClient = new QueryClient({
  mutationCache: new MutationCache({ onError: toastError }),
});
