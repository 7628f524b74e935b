import { desktopTransport, onDesktop } from "./desktop";
import { toApiError } from "./errors";
import type { Action, MachineOperations, ProjectOperations } from "./generated";
import { phoneTransport } from "./phone";

type Operations = ProjectOperations & MachineOperations;
export type Operation = keyof Operations;
export type Argument<N extends Operation> = Operations[N]["argument"];
export type Result<N extends Operation> = Operations[N]["result"];

/** An action, with the call that it answers. Without one, it is for the run that the page shows. */
export type Offer = Action & {
  origin?: { project: string | null; name: Operation; argument: unknown };
};

export const transport = onDesktop ? desktopTransport : phoneTransport;

/** The folder that this page shows; `null` on the home page. */
export const pageProject = new URLSearchParams(globalThis.location?.search).get("project");

/** Runs an operation of the Rust api. It rejects with an `ApiError`. */
export async function call<N extends Operation>(
  name: N,
  argument: Argument<N>,
  project = pageProject,
): Promise<Result<N>> {
  try {
    return (await transport.request(name, project, argument)) as Result<N>;
  } catch (thrown) {
    const error = toApiError(thrown);
    if (!error.action) throw error;
    const action: Offer = { ...error.action, origin: { project, name, argument } };
    throw { ...error, action };
  }
}
