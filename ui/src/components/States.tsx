/** What stands in for content that is absent, on its way, or cannot be had. */

import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, type LucideIcon, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import type { ApiError } from "@/api/generated";
import { Button } from "./Button";
import { NextStep } from "./NextStep";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, actions, children }: EmptyProps) {
  return (
    <div className="m-auto flex max-w-md grow flex-col items-center justify-center px-6 py-12 text-center wrap-anywhere">
      <span className="card mb-4 grid size-10 place-items-center text-muted shadow-control">
        <Icon className="size-5" />
      </span>
      <h2 className="font-medium text-prose">{title}</h2>
      <div className="mt-1 text-balance text-muted">{children}</div>
      {actions && <div className="mt-5 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}

export function Loading() {
  return (
    <div role="status" aria-label="Loading" className="column grow space-y-3 py-6">
      {["w-1/3", "w-5/6", "w-2/3"].map((width) => (
        <div key={width} className={`h-3 rounded-full bg-hover ${width}`} />
      ))}
    </div>
  );
}

export function Failed({ error, retry }: { error: ApiError; retry(): void }) {
  const again = (
    <Button icon={RotateCw} onClick={() => retry()}>
      Try again
    </Button>
  );
  return (
    <div role="alert" className="flex grow">
      <Empty icon={CircleAlert} title={error.message} actions={again}>
        <NextStep error={error} />
      </Empty>
    </div>
  );
}

interface LoadedProps<T> {
  query: UseQueryResult<T>;
  children(data: T): ReactNode;
}

/** Shows a query's answer. One that it had stays up while a later read fails. */
export function Loaded<T>({ query, children }: LoadedProps<T>) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failed error={query.error} retry={query.refetch} /> : <Loading />;
}
