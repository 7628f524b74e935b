import { Globe } from "lucide-react";
import { useAction } from "@/api/queries";
import { Button } from "@/components/Button";
import { ErrorNote } from "@/components/Callout";
import { Input } from "@/components/Fields";
import { Section } from "@/components/Layout";
import { toast } from "@/components/Toasts";
import { useDraft } from "@/lib/drafts";

export function BrowserLogin() {
  const [url, setUrl] = useDraft("login page", "");
  const login = useAction("browserLogin", {
    inline: true,
    onSuccess: () =>
      toast("The browser is open", "Log in, then close it, so that agents can use it."),
  });
  return (
    <Section
      title="The agents' browser"
      hint="Log in to a site once, and participants with a browser stay logged in."
    >
      <form
        className="flex gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          login.mutate({ url: url.trim() });
        }}
      >
        <Input
          aria-label="Site to log in to"
          placeholder="http://localhost:3000/login"
          className="grow"
          value={url}
          onChange={(event) => setUrl(event.target.value)}
        />
        <Button type="submit" icon={Globe} disabled={!url.trim()} busy={login.isPending}>
          Open and log in
        </Button>
      </form>
      <ErrorNote error={login.error} />
    </Section>
  );
}
