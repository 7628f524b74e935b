// Stands in for the vendors' login servers. It is a proxy that answers every call itself, also
// within TLS, and gives a new token to whoever shows the old one. It prints its port.
const [fs, http, tls] = ["node:fs", "node:http", "node:tls"].map(require);
const [key, cert] = process.argv.slice(2).map((file) => fs.readFileSync(file));

const server = http.createServer(async (request, response) => {
  let body = "";
  for await (const chunk of request) body += chunk;
  const refreshes = body.includes("old-refresh-token");
  response.writeHead(refreshes ? 200 : 404, { "content-type": "application/json" });
  const tokens = {
    access_token: "new-access-token",
    refresh_token: "new-refresh-token",
    expires_in: 28800,
    scope: "user:inference user:profile",
  };
  response.end(JSON.stringify(refreshes ? tokens : {}));
});
server.on("connect", (_, socket) => {
  socket.on("error", () => {}).write("HTTP/1.1 200 OK\r\n\r\n");
  server.emit("connection", new tls.TLSSocket(socket, { isServer: true, key, cert }));
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
process.stdin.on("end", process.exit).resume();
