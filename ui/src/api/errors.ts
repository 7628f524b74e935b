import type { ApiError } from "./generated";

function isApiError(thrown: unknown): thrown is ApiError {
  return typeof thrown === "object" && thrown !== null && "kind" in thrown && "hint" in thrown;
}

/** Whatever was thrown, as a cause and a next step. */
export function toApiError(thrown: unknown): ApiError {
  if (isApiError(thrown)) return thrown;
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  return { kind: "system", message, hint: "Try again, or reload the page." };
}
