// Shows the screens that the server draws, and passes presses and text back. It decides nothing.

import * as assist from "./assist.js";
import { Link } from "./link.js";
import * as mark from "./mark.js";
import { patch } from "./patch.js";

const SHOW_WAIT_AFTER = 40, DRAFT_AFTER = 700, PRESENT_EVERY = 20000, DOUBLE_TAP = 500, FINGER = 30;
const $ = (selector) => document.querySelector(selector);
const form = $("#screen"), message = $("#message"), trouble = $("#trouble");
const texts = () => $("header").dataset;
const isBox = (element) => element?.matches("textarea, input:not([type])");
// Chat apps join the punctuation after a link to it.
const secret = (location.hash.match(/[0-9a-f]{40}/i) ?? ["none"])[0].toLowerCase();

// What the server has not confirmed yet. It outlives a reload: the screen, a press, and what was typed.
const storeName = `annotate ${secret.slice(0, 8)}`;
const stored = (name, value) => {
  try {
    return value === undefined ? localStorage.getItem(name) : localStorage.setItem(name, value);
  } catch {
    return null; // storage is switched off
  }
};
const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
const unsaved = { device: newId(), ...JSON.parse(stored(storeName) ?? "{}") };
const keep = () => stored(storeName, JSON.stringify(unsaved));
const pending = () => unsaved.action ?? unsaved.draft;

let isDrawn = false, shownAt = Infinity, workingSince = performance.now(), worked = 0, draftTimer, parts, judging;
let press = { key: "", at: 0, since: null }, tap = {};
let asShown = {}; // what the form held when it came into sight

function say(text, tone = "") {
  message.textContent = text;
  message.className = tone;
}

const refuse = (why) => say(texts()[why], "warning");

function notePress(key, at, isHeld) {
  press = { key, at, since: isHeld ? 0 : key === press.key ? (at - press.at) / 1000 : null };
}

function fields() {
  const wellFormed = (text) => text.replace(/\p{Surrogate}/gu, "\ufffd").replace(/\r\n/g, "\n");
  return Object.fromEntries([...new FormData(form)].map(([name, text]) => [name, wellFormed(text)]));
}

function fill(values) {
  for (const field of form.querySelectorAll("[name]")) {
    if (field.type === "checkbox") field.checked = field.name in values;
    else field.value = values[field.name] ?? field.value;
  }
}

function request(action, value = "") {
  return { id: newId(), do: action, value, screen: unsaved.screen ?? "", fields: fields() };
}

function send(made) {
  if (made.do !== "hello" && !("worked" in made)) {
    const now = performance.now();
    made.worked = (worked + now - workingSince) / 1000;
    [worked, workingSince] = [0, now];
  }
  const text = JSON.stringify(made), fits = new TextEncoder().encode(text).length < (texts().largest ?? Infinity);
  if (fits) link.send(text);
  else say(texts().tooLong, "warning");
  return fits;
}

function act(button, { at, since } = press) {
  if (!link.socket) return;
  if (unsaved.action) return refuse("busy");
  clearTimeout(draftTimer);
  const made = request(button.dataset.do, button.value), said = message.textContent;
  made.shown_for = Math.max(at - shownAt, 0) / 1000;
  made.since_same = since;
  if (!send(made)) return;
  unsaved.action = made;
  keep();
  setBusy(true);
  // Drawing the wait would delay a quick reply.
  setTimeout(() => {
    if (unsaved.action !== made) return;
    if (message.textContent === said) say("");
    button.classList.add("pressed");
  }, SHOW_WAIT_AFTER);
  if (!history.state) history.pushState("inside", "");
}

// A digit presses the button that shows it, so the server gets a label and never a place in a list.
function pick(digit) {
  const own = press, query = $("[data-digits]").value, isAhead = assist.isStale() || assist.hasJustMoved(own.at);
  const take = () => {
    const button = $(`[data-digit="${digit}"]`), isFirstPage = form.elements.first.value === "0";
    if (isAhead && !(isFirstPage && assist.isForeseeable(query, $("#options").children.length))) refuse("ahead");
    else if (button) act(button, own);
    else refuse("noOption");
  };
  if (unsaved.action || assist.isHolding()) refuse("busy");
  else if (assist.isStale()) assist.hold(take);
  else take();
}

function setBusy(isBusy) {
  form.ariaBusy = isBusy;
  form.querySelectorAll("textarea, [name=text]").forEach((box) => (box.readOnly = isBusy));
  if (!isBusy) $(".pressed")?.classList.remove("pressed");
}

function changed(field, { keepsMessage } = {}) {
  if (field?.matches("[data-assist]")) assist.ask();
  if (field?.matches("[data-digits]") || unsaved.action) return;
  unsaved.draft = request("draft");
  keep();
  if (!keepsMessage && message.className !== "alarm") say("");
  clearTimeout(draftTimer);
  draftTimer = setTimeout(() => unsaved.draft && send(unsaved.draft), DRAFT_AFTER);
}

function draw({ html, screen, is_same_page: isSame }) {
  const wasTyping = isBox(document.activeElement), isKept = isSame && isDrawn;
  const mine = [unsaved.action, unsaved.draft].find((each) => each?.screen === screen);
  const values = isKept ? fields() : mine?.fields;
  judging?.leaving();
  patch(form, html);
  if (!isKept) form.reset();
  [isDrawn, unsaved.screen] = [true, screen];
  document.documentElement.lang = texts().language;
  if (values) fill(values);
  if (!isKept) asShown = fields();
  assist.drawn();
  mark.start(form, changed);
  if (parts) parts.start(form, changed, say);
  else if (form.elements.parts) import("./parts.js").then((loaded) => (parts = loaded).start(form, changed, say));
  if (judging) queueMicrotask(() => judging.drawn(isKept));
  else if ($("#judging")) import("./judging.js").then((loaded) => (judging = loaded).drawn());
  if (isKept) return addTheRest();
  // A phone's keyboard would cover the item, so it stays down unless it was up.
  const first = $("[data-focus]"), mayType = wasTyping || first?.dataset.focus || matchMedia("(pointer: fine)").matches;
  (first && (mayType || !isBox(first)) ? first : $("#item") ?? $("h1")).focus({ preventScroll: true });
  if (isBox(first)) first.selectionStart = first.value.length;
  if (scrollY) scrollTo(0, 0);
  $(".options.many")?.scrollTo(0, 0);
  ($(".reference") ?? $(".blank, .selected"))?.scrollIntoView({ block: "nearest" });
  shownAt = Infinity;
  requestAnimationFrame(() => {
    shownAt = workingSince = performance.now();
    setTimeout(addTheRest);
  });
}

// What lies below the first rows of a long list waits for the first frame.
function addTheRest() {
  form.querySelectorAll("template").forEach((rest) => rest.replaceWith(rest.content));
}

// What was entered ahead of a refused Enter would otherwise become the start of the next answer.
function takeBack() {
  if (!(form.elements.text || form.elements.parts) || JSON.stringify(fields()) === JSON.stringify(asShown)) return;
  fill(asShown);
  mark.start(form, changed);
  parts?.start(form, changed, say);
  changed(form.elements.text, { keepsMessage: true });
}

function replied(reply) {
  if (reply.ended) return end(reply);
  if (unsaved.action && (reply.id === unsaved.action.id || (reply.failed && !reply.id))) {
    unsaved.action = null;
    if (!reply.failed) unsaved.draft = null;
    setBusy(false);
  } else if (reply.id && reply.id === unsaved.draft?.id && !reply.failed) {
    // The study keeps no draft of the questions on background.
    if (reply.html || $("[name=text], [name=parts]")) unsaved.draft = null;
  }
  if (reply.html) draw(reply);
  assist.replied(reply, () => {
    addTheRest();
    mark.found();
    parts?.found();
  });
  if (reply.was_ahead) takeBack();
  if ("message" in reply) say(reply.message, reply.tone);
  if (reply.id) keep();
}

let farewell = "";
function end(reply) {
  farewell = reply.message;
  if (reply.ended !== "for good") return link.socket.close();
  link.stop();
  clearTimeout(draftTimer);
  form.inert = true;
  showTrouble(reply.message, true);
  const { fields: lost, do: action } = pending() ?? {};
  if (lost?.text?.trim() || lost?.parts || action === "answer") say(`${texts().notSaved} ${lost.text ?? ""}`, "alarm");
}

function showTrouble(text, isOver) {
  const [words, again] = trouble.children;
  if (words.textContent !== text) {
    words.textContent = text;
    assist.moved(); // its height pushes the rest of the page down
  }
  trouble.hidden = !text;
  again.hidden = !isOver;
  if (isOver) again.textContent = texts().again;
}

const link = new Link(secret, {
  replied,
  opened() {
    send({ ...request("hello", isDrawn ? "shown" : ""), fields: {}, device: unsaved.device });
    assist.reconnected();
    const late = pending();
    if (late) send(Object.assign(late, { is_late: true }));
  },
  stalled(isStalled) {
    if (!isStalled) farewell = "";
    if (!isStalled && message.textContent === texts().noSearch) say("");
    const waiting = pending() ? texts().unsaved : texts().stalled;
    if (isStalled && trouble.hidden && message.className === "saved") say("");
    showTrouble(isStalled ? `${farewell} ${waiting}`.trim() : "");
  },
});

assist.start({
  refuse,
  isStalled: () => link.isStalled,
  send(turn) {
    const made = request("assist", turn);
    send(made);
    return made.id;
  },
});

function keyName(event) {
  const key = (event.key ?? "").normalize("NFKC").replace(" ", "Space");
  return event.ctrlKey ? `Ctrl+${key.toUpperCase()}` : key;
}

addEventListener("keydown", (event) => {
  if (event.isComposing || event.keyCode === 229 || event.metaKey) return;
  const key = keyName(event), { target } = event, inBox = isBox(target);
  notePress(key, event.timeStamp, event.repeat);
  if (unsaved.action && /^(.|Enter|Backspace|Delete)$/.test(key)) refuse("busy");
  if (parts?.key(event, key) || mark.key(event, inBox) || event.altKey || (event.shiftKey && key.length > 1)) return;
  const search = $("[data-digits]"), isCommand = /^(Ctrl\+|F\d|Escape)/.test(key);
  if (assist.isHolding() && key.length === 1) return event.preventDefault(); // it would change the search that a press waits for
  if (search && (key === "ArrowDown" || key === "ArrowUp") && target === search) {
    event.preventDefault();
    return assist.ask(key.slice(5).toLowerCase());
  }
  if (target === search && /^\d$/.test(key)) {
    event.preventDefault();
    return pick(key);
  }
  if (target === search && search.value && (key === "Enter" || key === "Escape")) {
    if (key === "Enter") return pick("1");
    search.value = "";
    return changed(search);
  }
  const isItsOwn = inBox
    ? !(key === "Enter" ? target.matches("[data-enter]") : target === search && !search.value && key.startsWith("Arrow"))
    : /^(Enter|Space)$/.test(key) && target.matches("button, summary, input");
  if (isItsOwn && !isCommand) return;
  const button = [...form.querySelectorAll("[data-keys]")].find((each) => each.dataset.keys.split(" ").includes(key));
  if (button) {
    event.preventDefault();
    button.click();
  } else if (!inBox && key.length === 1) {
    if (search && /\d/.test(key)) return pick(key);
    $("[data-digits], [data-enter]")?.focus({ preventScroll: true });
  }
});

// Whether this is the second half of a double tap whose first half brought another screen.
function landsOnNextScreen({ detail, timeStamp: at, clientX: x, clientY: y, target }) {
  if (!detail) return false;
  const last = tap, action = target.closest("button")?.dataset.do;
  tap = { at, x, y, action, screen: unsaved.screen };
  // The server judges answers, and leafing through items is meant.
  if (action === "answer" || (action === "go_to" && last.action === action)) return false;
  const isDouble = at - last.at < DOUBLE_TAP && Math.hypot(x - last.x, y - last.y) < FINGER;
  return isDouble && last.screen !== tap.screen && !!target.closest("button, label, summary, #passage");
}

// A tap that cannot count stops here, before any input sees it.
form.addEventListener("click", (event) => {
  const isBusy = unsaved.action && event.target.closest("button:not([data-switch-theme]), #passage");
  const isMisaimed = event.detail && event.target.closest(".options button") && assist.hasJustMoved(event.timeStamp);
  const isDouble = landsOnNextScreen(event);
  if (!isBusy && !isMisaimed && !isDouble) return;
  event.stopPropagation();
  event.preventDefault();
  if (isBusy || isMisaimed) refuse(isBusy ? "busy" : "unseen");
  else if (message.className === "saved") message.append(` ${texts().repeat}`);
  else refuse("repeat");
}, { capture: true });

form.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.matches("[data-switch-theme]")) setTheme(getComputedStyle(form).colorScheme === "dark" ? "light" : "dark");
  if (!button?.dataset.do) return;
  // A click that no key has just made is from a pointer or a screen reader.
  if (event.detail || event.timeStamp - press.at > 300 || press.key === "pointer") notePress("pointer", event.timeStamp);
  const own = press, isAnswer = button.dataset.do === "answer";
  if (assist.isHolding()) {
    assist.giveUp();
    if (isAnswer && form.elements.parts) return; // it would lack the part that was waiting
  }
  if (isAnswer && !form.elements.parts && mark.isSearching()) assist.hold(() => act(button, own));
  else act(button);
});

// Phones and input methods send a digit as text, with no key.
function typed({ target, data, isComposing, inputType, timeStamp }) {
  // In some regions the keypad has a comma in place of the point.
  if (target.inputMode === "decimal" && data === ",") target.value = target.value.replace(",", ".");
  const digit = target.matches("[data-digits]") && !isComposing && target.value.normalize("NFKC").match(/\d/);
  if (!target.name || (!isComposing && parts?.typed(target, inputType === "insertFromPaste"))) return;
  if (!digit) return changed(target);
  target.value = target.value.normalize("NFKC").slice(0, digit.index);
  notePress(digit[0], timeStamp);
  if (assist.isStale()) assist.ask();
  pick(digit[0]);
}
form.addEventListener("input", typed);
form.addEventListener("compositionend", typed);
form.addEventListener("submit", (event) => event.preventDefault());

// Time goes on while they read and scroll, and stops while the page is out of sight.
addEventListener("scroll", () => {
  if (isDrawn && !unsaved.action && performance.now() - workingSince > PRESENT_EVERY) send(request("present"));
});
document.addEventListener("visibilitychange", () => {
  const now = performance.now();
  if (document.hidden) worked += now - workingSince;
  else [shownAt, asShown] = [now, fields()];
  workingSince = now;
  if (document.hidden && unsaved.draft && !unsaved.action) send(unsaved.draft);
});

// A private window forgets what it stored when it closes.
addEventListener("beforeunload", (event) => {
  if (link.socket && pending()) event.preventDefault();
});

// The browser's Back leaves the screen, as Esc does.
addEventListener("popstate", () => {
  if (!location.hash.toLowerCase().includes(secret)) return location.reload();
  $(".leave")?.click();
});
trouble.lastChild.addEventListener("click", () => location.reload());

function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  stored("annotate theme", theme);
}
const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => (document.documentElement.dataset.theme = stored("annotate theme") ?? (dark.matches ? "dark" : "light"));
dark.onchange();
