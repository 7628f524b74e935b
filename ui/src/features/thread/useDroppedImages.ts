import { useEffect } from "react";
import { onDesktop, onDropped } from "@/api/desktop";
import { toastError } from "@/components/Toasts";
import { showTab } from "@/features/project/view";
import { addImage } from "./draft";

/** An image that is dropped anywhere on the window joins the message being written. */
export function useDroppedImages() {
  useEffect(() => {
    if (!onDesktop) return;
    return onDropped((stored) => {
      if ("Err" in stored) return toastError(stored.Err);
      addImage(stored.Ok);
      showTab("Thread");
    });
  }, []);
}
