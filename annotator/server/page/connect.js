// Gives textual-serve's terminal the invitation, which stays in the link's fragment and so reaches no log.
const RETRY_MILLISECONDS = 3000;
const secret = location.hash.slice(1).replace(/[^0-9a-f]/g, "") || "none";
const address = new URL("ws", location.href);
address.protocol = address.protocol.replace("http", "ws");
document.getElementById("terminal").dataset.sessionWebsocketUrl = address.href;
document.getElementById("again").onclick = window.onhashchange = () => location.reload();

function reloadWhenBack() {
  fetch(".", { cache: "no-store" })
    .then((response) => (response.ok ? location.reload() : Promise.reject()))
    .catch(() => setTimeout(reloadWhenBack, RETRY_MILLISECONDS));
}

window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url, ["annotate", secret]);
    this.addEventListener("open", () => document.querySelector(".xterm-helper-textarea").focus());
    this.addEventListener("close", (event) => {
      document.getElementById("reason").textContent =
        event.reason || "The connection dropped; your answers are saved. 连接已断开，答案已保存。";
      if (!event.reason) setTimeout(reloadWhenBack, RETRY_MILLISECONDS);
    });
  }

  send(data) {
    if (this.readyState === this.OPEN) super.send(data);
  }
};

// The terminal measures its cells once, so the font has to be there first.
const start = window.onload;
window.onload = () => Promise.allSettled(["a", "字"].map((sample) => document.fonts.load("18px 'Roboto Mono'", sample))).then(start);
