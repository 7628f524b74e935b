import { Component, type ReactNode } from "react";
import { toApiError } from "@/api/errors";
import type { ApiError } from "@/api/generated";
import { Failed } from "./States";

interface Props {
  fallback?(): ReactNode;
  children: ReactNode;
}

/** Keeps a part that fails to render from blanking the window. */
export class Boundary extends Component<Props, { error: ApiError | null }> {
  state = { error: null as ApiError | null };

  static getDerivedStateFromError(thrown: unknown) {
    return { error: toApiError(thrown) };
  }

  render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    return this.props.fallback?.() ?? <Failed error={error} retry={() => location.reload()} />;
  }
}
