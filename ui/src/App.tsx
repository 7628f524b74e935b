import { useState } from "react";
import { call } from "@/api/call";
import { LogList } from "@/components/LogList";
import { Markdown } from "@/components/Markdown";
import { threadSource } from "@/features/thread/threadSource";
import { LogWindow } from "@/lib/logWindow";

export function App() {
  const [log] = useState(
    () =>
      new LogWindow(
        threadSource((query) => call("thread", query)),
        300,
      ),
  );
  return (
    <main className="flex h-full flex-col">
      <h1>AutoDev</h1>
      <LogList
        label="Posts"
        log={log}
        topic="thread"
        empty="No posts yet"
        row={({ post }) => <Markdown text={post.text} />}
      />
    </main>
  );
}
