// The real Claude Code of `tests/agents`, and a model on loopback that is all that it can reach.

import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import { ROOT } from "./sandbox.js";

export const say = (text) => [{ type: "text", text: "" }, { type: "text_delta", text }, "end_turn"];

export const post = (text) => [
  { type: "tool_use", id: `toolu_${crypto.randomUUID()}`, name: "mcp__autodev__post", input: {} },
  { type: "input_json_delta", partial_json: JSON.stringify({ text, next: "user" }) },
  "tool_use",
];

function stream(response, model, [block, delta, stop]) {
  const usage = { input_tokens: 100, output_tokens: 10 };
  const message = {
    id: `msg_${crypto.randomUUID()}`,
    type: "message",
    role: "assistant",
    model,
    content: [],
    usage,
  };
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  for (const event of [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: stop }, usage },
    { type: "message_stop" },
  ]) {
    response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
}

/** Installs the CLI. Each request of a turn takes the next of `replies`, or hangs while there is none. */
export async function installClaude(sandbox) {
  const model = { requests: [], replies: [] };
  const server = http.createServer(async (request, response) => {
    const body = await json(request).catch(() => ({}));
    if (!body.stream) return response.writeHead(404).end();
    if (!body.tools?.length) return stream(response, body.model, say("A title"));
    model.requests.push(body);
    if (model.replies.length > 0) stream(response, body.model, model.replies.shift());
  });
  server.on("connection", (socket) => socket.unref());
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  fs.symlinkSync(path.join(ROOT, "tests/agents/node_modules/.bin/claude"), `${sandbox.bin}/claude`);
  fs.symlinkSync(process.execPath, `${sandbox.bin}/node`);
  Object.assign(sandbox.env, {
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_OAUTH_TOKEN: "no-real-token",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    // The server takes no CONNECT, so whatever else the CLI tries to fetch ends here.
    HTTPS_PROXY: url,
    NO_PROXY: "127.0.0.1,localhost",
  });
  return model;
}
