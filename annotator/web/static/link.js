// The socket to the server. It notices a stall, and connects again by itself.

const TICK = 200, PING = 1000, STALL = 1200, GIVE_UP = 10000, RETRY = 1000;

export class Link {
  // `on` has opened(), replied(reply) and stalled(isStalled).
  constructor(secret, on) {
    Object.assign(this, { secret, on });
    this.connect();
    setInterval(() => this.watch(), TICK);
    addEventListener("online", () => this.socket && this.connect());
  }

  connect() {
    this.stop();
    const socket = (this.socket = new WebSocket(new URL("ws", location.href).href.replace("http", "ws"), ["annotate", this.secret]));
    // The times at which messages that still lack a reply were sent. Connecting counts as one.
    this.waiting = [(this.heard = performance.now())];
    socket.onopen = () => {
      this.waiting = [];
      this.on.opened();
    };
    socket.onmessage = ({ data }) => {
      this.heard = performance.now();
      this.waiting.shift();
      this.on.replied(data ? JSON.parse(data) : {});
      if (this.socket) this.watch();
    };
  }

  stop() {
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = null;
    this.socket.close();
    this.socket = null;
  }

  send(text) {
    if (this.socket?.readyState !== WebSocket.OPEN) return;
    this.waiting.push(performance.now());
    this.socket.send(text);
  }

  watch() {
    if (!this.socket) return;
    const now = performance.now(), isClosed = this.socket.readyState > WebSocket.OPEN;
    const waited = this.waiting.length ? now - Math.max(this.waiting[0], this.heard) : 0;
    if (isClosed || waited > STALL) this.isStalled = true;
    else if (this.socket.readyState === WebSocket.OPEN && !this.waiting.length) this.isStalled = false;
    this.on.stalled(this.isStalled);
    if (document.hidden) return; // or it would take the place of a window that is in use
    if (waited > GIVE_UP || (isClosed && now - this.heard > RETRY)) this.connect();
    else if (!this.waiting.length && now - this.heard > PING) this.send("");
  }
}
