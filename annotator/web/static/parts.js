// Answers with parts: several labels, or labelled stretches of the passage. The field `parts` holds them, as JSON.

import * as assist from "./assist.js";
import * as mark from "./mark.js";

const PAGE = 9, DOUBLE_PRESS = 500;
let form, changed, say, buttons = [], offered = [], lastMarked = [], erasedAt = -Infinity, lastTick = {};
// The last search of the labels that was answered, and the keys that wait for the next.
let listed, waiting = [];
const { byId, textOf } = mark;
const parts = () => JSON.parse(form.elements.parts.value);
const isMarking = () => !!byId("passage");
const isOpen = () => buttons.length && !buttons[0].disabled && form.ariaBusy !== "true";
const nameOf = (label) => buttons.find((each) => each.dataset.label === label).lastChild.firstChild.data;
const cells = () => [...byId("passage").querySelectorAll("[data-at]")];
const cellsIn = (start, end) => cells().filter((cell) => start <= +cell.dataset.at && +cell.dataset.at < end);
const warn = (why) => say(byId("labels").dataset[why] ?? form.querySelector("header").dataset[why], "warning");
const named = (part) => (part.label ? `${part.text}·${nameOf(part.label)}` : nameOf(part));

function chip(part) {
  const made = document.createElement("button"), text = named(part);
  Object.assign(made, { type: "button", textContent: `${text} ✕`, ariaLabel: `${byId("chips").dataset.remove} ${text}` });
  // The second half of a double click would land on the next one.
  made.onclick = ({ detail }) => {
    if (!isOpen() || detail > 1) return;
    if (part.label) mark.clear(part.start);
    drop(part);
  };
  return made;
}

function drop(part) {
  store(parts().filter((each) => JSON.stringify(each) !== JSON.stringify(part)));
  if (part.label) say(byId("chips").dataset.removed + named(part));
}

function draw() {
  const own = parts();
  byId("chips")?.replaceChildren(...own.map(chip));
  if (!isMarking()) return buttons.forEach((each) => (each.ariaPressed = own.includes(each.dataset.label)));
  for (const cell of cells()) {
    cell.classList.remove("entity");
    delete cell.dataset.open;
    delete cell.dataset.close;
  }
  for (const { start, end, label } of own.sort((one, other) => one.start - other.start || other.end - one.end)) {
    // One that runs out of another has other brackets, or the two would read as nested.
    const [opening, closing] = own.some((each) => each.start < start && start < each.end && each.end < end) ? "〖〗" : "〔〕";
    const inside = cellsIn(start, end), [first, last] = [inside[0]?.dataset ?? {}, inside.at(-1)?.dataset ?? {}];
    inside.forEach((cell) => cell.classList.add("entity"));
    first.open = `${first.open ?? ""}${opening}`;
    last.close = `·${nameOf(label)}${closing}${last.close ?? ""}`;
  }
}

function store(own) {
  form.elements.parts.value = JSON.stringify(own);
  draw();
  changed();
}

// The labels that fit the search, best first. The first few get the digits.
function offer(indexes) {
  const isLong = !!form.elements.query;
  [offered, listed] = [indexes.map((index) => buttons[index]), form.elements.query?.value];
  byId("labels").classList.remove("stale");
  if (!offered.length) warn("noMatch");
  for (const button of buttons) {
    const place = offered.indexOf(button), hasDigit = !isLong || place < PAGE;
    [button.hidden, button.style.order] = [place < 0, place];
    Object.assign(button.firstChild, { textContent: hasDigit ? (place + 1) % 10 : button.dataset.code, className: hasDigit ? "digit" : "" });
  }
}

function offerAll() {
  if (form.elements.query) form.elements.query.value = "";
  offer([...buttons.keys()]);
}

// Without spaces at its edges.
function selected() {
  const { start, end } = form.elements, inside = start.value ? cellsIn(+start.value, +end.value) : [];
  while (inside.length && !textOf(inside[0]).trim()) inside.shift();
  const text = inside.map(textOf).join("").trimEnd(), from = +inside[0]?.dataset.at;
  return text ? { start: from, end: from + [...text].length, text } : null;
}

// A second press would untick the label, or after a search would tick whichever has taken its place.
function isDoublePress(label, by) {
  const last = lastTick;
  lastTick = { label, by, at: performance.now(), isSearch: !!form.elements.query?.value };
  return !lastTick.isSearch && lastTick.at - last.at < DOUBLE_PRESS && (last.isSearch ? by === last.by : label === last.label);
}

function choose(label, by = "tap") {
  if (!isMarking() && isDoublePress(label, by)) return warn("repeat");
  const own = parts(), span = isMarking() && selected();
  if (!isMarking()) {
    store(buttons.map((each) => each.dataset.label).filter((each) => own.includes(each) !== (each === label)));
  } else if (span) {
    const others = own.filter(({ start, end }) => start !== span.start || end !== span.end);
    const added = { start: span.start, end: span.end, label, text: span.text };
    lastMarked.push(added);
    store([...others, added].sort((one, other) => one.start - other.start || one.end - other.end));
    mark.clear(span.end);
  } else warn("selectFirst");
  const { query, text } = form.elements;
  offerAll();
  if (text && document.activeElement === query) text.focus({ preventScroll: true });
}

// The entity that is selected, or else the shortest that the selection touches, or else the last one marked.
function remove() {
  const own = parts(), span = selected(), isAt = (one, other) => one.start === other.start && one.end === other.end;
  const touched = span ? own.filter(({ start, end }) => start < span.end && span.start < end) : [];
  touched.sort((one, other) => isAt(other, span) - isAt(one, span) || one.end - one.start - (other.end - other.start));
  const gone = span ? touched[0] : lastMarked.findLast((one) => own.some((each) => isAt(each, one))) ?? own.at(-1);
  mark.clear(gone?.start ?? span?.start ?? 0);
  if (gone) drop(own.find((each) => isAt(each, gone)));
}

// Whether the server has yet to answer what is in a search box.
const isLate = () => form.elements.query?.value !== listed || mark.isSearching();

function digit(number, isAhead) {
  const button = offered[(number || 10) - 1];
  if (isAhead && listed && !assist.isForeseeable(listed, offered.length)) warn("ahead");
  else if (button?.firstChild.className) choose(button.dataset.label, number);
  else warn("noOption");
}

// A digit, Space or Enter. Returns whether it had a use.
function command(name, isAhead = assist.hasJustMoved(performance.now())) {
  const { query, text, start } = form.elements, isInQuery = document.activeElement === query;
  const isPick = /^\d$/.test(name) || (name === "Enter" && isInQuery && query.value);
  if (!isPick && !(name === "Space" && query && text && !isInQuery && (start.value || isLate()))) return false;
  if (isLate()) {
    waiting = [name];
    assist.hold(takeWaiting, () => (waiting = []));
  } else if (isPick) digit(name === "Enter" ? 1 : +name, isAhead);
  else query.focus();
  return true;
}

// The server has answered a search.
export function found() {
  if (buttons.length && form.elements.query) offer(JSON.parse(byId("found").dataset.indexes));
}

// Keys that were ahead of a search are taken now, in order. An Enter among them never submits.
function takeWaiting() {
  const keys = waiting;
  waiting = [];
  for (const name of keys) {
    const box = document.activeElement;
    if (waiting.length) waiting.push(name);
    else if (command(name, true)) continue;
    else if (name === "Enter") warn("unseen");
    else if (box.matches("[data-assist]")) {
      box.value = name === "Backspace" ? box.value.slice(0, -1) : box.value + name.replace("Space", " ");
      box.dispatchEvent(new Event("input", { bubbles: true }));
    }
  }
}

// Returns whether the key was used.
export function key(event, name) {
  if (!isOpen() || event.altKey) return false;
  const { query, text } = form.elements, none = form.querySelector('[data-do][value="none"]');
  const isErasing = /^(Backspace|Delete)$/.test(name), hasText = text?.value || query?.value;
  // One Backspace too many, after a search, must not take an entity with it.
  const isRepeat = event.repeat || (isErasing && event.timeStamp - erasedAt < DOUBLE_PRESS);
  if (isErasing) erasedAt = event.timeStamp;
  if (name === "Escape") assist.giveUp();
  if (waiting.length && /^(.|Space|Enter|Backspace)$/.test(name)) isRepeat || waiting.push(name);
  else if (name === "Ctrl+X" && hasText) return true; // it cuts
  else if (none.dataset.keys.split(" ").includes(name)) none.click();
  else if (name === "Escape" && query?.value) offerAll();
  else if (isErasing && text && !hasText) isRepeat || remove();
  else if (name === "Space" && event.target.matches("button, [type=checkbox]")) return false;
  else if (!((isRepeat && /^\d$/.test(name)) || command(name))) return false;
  event.preventDefault();
  return true;
}

// Phones and input methods send a digit as text, with no key.
export function typed(box, isPasted) {
  if (!isOpen() || !box.matches("[data-assist]")) return false;
  const last = !isPasted && box.value.normalize("NFKC").match(/^\D*(\d)$/);
  if (last) box.value = box.value.slice(0, -1);
  if (box.name === "query" && !box.value) offerAll();
  byId("labels").classList.toggle("stale", form.elements.query?.value !== listed);
  if (!last) return false;
  if (box.value) changed(box);
  return command(last[1]);
}

// A new screen has been drawn.
export function start(screen, onChange, onSay) {
  [form, changed, say, waiting, lastMarked, lastTick] = [screen, onChange, onSay, [], [], {}];
  buttons = form.elements.parts ? [...byId("labels").children] : [];
  if (!buttons.length) return;
  offerAll();
  draw();
  byId("labels").onclick = (event) => {
    const button = event.target.closest("[data-label]");
    if (!button || !isOpen()) return;
    assist.giveUp();
    if (mark.isSearching()) assist.hold(() => choose(button.dataset.label));
    else choose(button.dataset.label);
    // So that Enter submits, and does not press this button again.
    if (event.pointerType === "mouse") (form.querySelector("[data-focus]") ?? byId("item")).focus({ preventScroll: true });
  };
}
