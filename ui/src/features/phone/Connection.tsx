import { QrCode, WifiOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { connection, pair } from "@/api/phone";
import { Button } from "@/components/Button";
import { Input } from "@/components/Fields";
import { Empty } from "@/components/States";
import { useStore } from "@/lib/store";

function Unpaired({ stale }: { stale: boolean }) {
  const [link, setLink] = useState("");
  const [refused, setRefused] = useState(false);
  return (
    <main className="flex h-full bg-surface">
      <Empty icon={QrCode} title="Pair this phone">
        On your computer, open Settings, then Phone, and scan the code with this phone's camera.
        {/* A page added to the home screen has storage of its own, and no camera leads to it. */}
        <form
          className="mt-6 flex gap-2 text-ink"
          onSubmit={(event) => {
            event.preventDefault();
            if (pair(link.trim())) location.reload();
            else setRefused(true);
          }}
        >
          <Input
            aria-label="Pairing link"
            placeholder="Or paste the pairing link"
            className="grow"
            value={link}
            onChange={(event) => setLink(event.target.value)}
          />
          <Button type="submit">Pair</Button>
        </form>
        <p role="alert" className="mt-2 text-bad">
          {refused
            ? "That link holds no pairing token."
            : stale && "The pairing link is wrong or has been replaced, so use the present one."}
        </p>
      </Empty>
    </main>
  );
}

/** Shows the app while this phone is paired, and says when it is out of touch. */
export function Connection({ children }: { children: ReactNode }) {
  const state = useStore(connection);
  if (state === "unpaired" || state === "refused") return <Unpaired stale={state === "refused"} />;
  return (
    <div className="flex h-full flex-col">
      {state === "offline" && (
        <p
          role="status"
          className="flex items-center justify-center gap-2 bg-warn-tint py-1.5 text-sm text-warn"
        >
          <WifiOff className="size-3.5" />
          Not connected. Trying again…
        </p>
      )}
      {children}
    </div>
  );
}
