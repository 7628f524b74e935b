import "./styles/index.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { App, preloadPage } from "./App";
import { onDesktop, shell } from "./api/desktop";
import { toApiError } from "./api/errors";
import { goLive } from "./api/live";
import { queryClient } from "./api/queries";
import { Boundary } from "./components/Boundary";
import { DrawAction } from "./components/NextStep";
import { Toasts } from "./components/Toasts";
import { ActionControl } from "./features/actions/ActionControl";
import { actOncePerClick } from "./lib/oneClick";

function report(thrown: unknown) {
  console.error(thrown);
  if (onDesktop) shell.logError(toApiError(thrown).message).catch(console.error);
}

addEventListener("error", ({ error }) => error && report(error));
addEventListener("unhandledrejection", ({ reason }) => report(reason));

for (const type of ["pointerdown", "keydown"]) {
  const note = () => document.documentElement.toggleAttribute("data-pointer", type !== "keydown");
  addEventListener(type, note, { capture: true });
}

actOncePerClick();

// Listening comes before the first read, so that no change falls between the two.
await goLive().catch(report);
// A phone may have to pair first.
if (onDesktop) await preloadPage();

createRoot(document.getElementById("root") as HTMLElement, { onCaughtError: report }).render(
  <QueryClientProvider client={queryClient}>
    <DrawAction value={ActionControl}>
      <Boundary>
        <App />
      </Boundary>
      <Toasts />
    </DrawAction>
  </QueryClientProvider>,
);
