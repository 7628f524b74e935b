const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 15_000;

interface SocketListener {
  opened(): void;
  message(text: string): void;
  /** Answers whether to try again. */
  closed(): boolean;
}

/** Keeps a socket open, with backoff. Gives a function that replaces it at once. */
export function keepOpen(open: () => WebSocket, listener: SocketListener): () => void {
  let socket: WebSocket | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let delay = FIRST_RETRY_MS;

  function connect() {
    clearTimeout(retry);
    if (socket) {
      socket.onclose = null;
      socket.close();
    }
    socket = open();
    socket.onopen = () => {
      delay = FIRST_RETRY_MS;
      listener.opened();
    };
    socket.onmessage = ({ data }) => listener.message(data);
    socket.onclose = () => {
      if (!listener.closed()) return;
      retry = setTimeout(connect, delay);
      delay = Math.min(delay * 2, LAST_RETRY_MS);
    };
  }

  connect();
  return connect;
}
