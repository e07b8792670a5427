// Answers with parts: several labels, or labelled stretches of the passage. The field `parts` holds them, as JSON.

import * as mark from "./mark.js";

const PAGE = 9;
let form, changed, buttons = [], offered = [], lastMarked = [], waiting = null;
const byId = (id) => document.getElementById(id);
const parts = () => JSON.parse(form.elements.parts.value);
const isMarking = () => !!byId("passage");
const isOpen = () => buttons.length && !buttons[0].disabled && form.ariaBusy !== "true";
const nameOf = (label) => buttons.find((each) => each.dataset.label === label).lastChild.firstChild.data;
const cells = () => [...byId("passage").querySelectorAll("[data-at]")];
const cellsIn = (start, end) => cells().filter((cell) => start <= +cell.dataset.at && +cell.dataset.at < end);
const textOf = (cell) => (cell.firstElementChild ?? cell).firstChild.data;

function chip(part) {
  const made = document.createElement("button"), text = part.label ? `${part.text}·${nameOf(part.label)}` : nameOf(part);
  Object.assign(made, { type: "button", textContent: `${text} ✕`, ariaLabel: `${byId("chips").dataset.remove} ${text}` });
  made.onclick = () => isOpen() && store(parts().filter((each) => JSON.stringify(each) !== JSON.stringify(part)));
  return made;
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
  for (const { start, end, label } of own) {
    const inside = cellsIn(start, end), [first, last] = [inside[0]?.dataset ?? {}, inside.at(-1)?.dataset ?? {}];
    inside.forEach((cell) => cell.classList.add("entity"));
    first.open = `${first.open ?? ""}〔`;
    last.close = `·${nameOf(label)}〕${last.close ?? ""}`;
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
  offered = indexes.map((index) => buttons[index]);
  for (const button of buttons) {
    const place = offered.indexOf(button), hasDigit = !isLong || place < PAGE;
    [button.hidden, button.style.order] = [place < 0, place];
    Object.assign(button.firstChild, { textContent: hasDigit ? (place + 1) % 10 : button.dataset.code, className: hasDigit ? "digit" : "" });
  }
}

// Without spaces at its edges.
function selected() {
  const { start, end } = form.elements, inside = start.value ? cellsIn(+start.value, +end.value) : [];
  while (inside.length && !textOf(inside[0]).trim()) inside.shift();
  const text = inside.map(textOf).join("").trimEnd(), from = +inside[0]?.dataset.at;
  return text ? { start: from, end: from + [...text].length, text } : null;
}

function choose(label) {
  const own = parts(), span = isMarking() && selected();
  if (!isMarking()) {
    store(buttons.map((each) => each.dataset.label).filter((each) => own.includes(each) !== (each === label)));
  } else if (span) {
    const others = own.filter(({ start, end }) => start !== span.start || end !== span.end);
    const added = { start: span.start, end: span.end, label, text: span.text };
    lastMarked.push(added);
    store([...others, added].sort((one, other) => one.start - other.start || one.end - other.end));
    mark.clear(span.end);
  }
  const { query, text } = form.elements;
  if (query) query.value = "";
  offer([...buttons.keys()]);
  if (text && document.activeElement === query) text.focus({ preventScroll: true });
}

// The entity that is selected, or else the shortest that the selection touches, or else the last one marked.
function remove() {
  const own = parts(), span = selected(), isAt = (one, other) => one.start === other.start && one.end === other.end;
  const touched = span ? own.filter(({ start, end }) => start < span.end && span.start < end) : [];
  touched.sort((one, other) => isAt(other, span) - isAt(one, span) || one.end - one.start - (other.end - other.start));
  const gone = span ? touched[0] : lastMarked.findLast((one) => own.some((each) => isAt(each, one))) ?? own.at(-1);
  if (gone) store(own.filter((each) => !isAt(each, gone)));
  mark.clear(gone?.start ?? span?.start ?? 0);
}

// A digit waits for the server's answer to the search that it follows.
function digit(number) {
  const { query, text, start } = form.elements;
  const isLate = (query?.value && byId("found").dataset.query !== query.value) || (text?.value.trim() && !start.value);
  waiting = isLate ? number : null;
  const button = offered[(number || 10) - 1];
  if (button && !isLate && button.firstChild.className) choose(button.dataset.label);
}

export function found() {
  if (!isOpen()) return;
  const { query, text } = form.elements, answer = byId("found");
  if (answer?.dataset.query === query?.value && answer) offer(JSON.parse(answer.dataset.indexes));
  if (waiting !== null) digit(waiting);
  if (text && byId("matches").dataset.query === text.value.trim() && !form.elements.start.value) waiting = null;
}

// Returns whether the key was used.
export function key(event, name) {
  if (!isOpen() || event.altKey) return false;
  const { query, text } = form.elements, none = form.querySelector('[data-do][value="none"]');
  if (none.dataset.keys.split(" ").includes(name)) none.click();
  else if (/^\d$/.test(name)) event.repeat || digit(+name);
  else if (name === "Enter" && event.target === query && query.value) digit(1);
  else if (name === "Escape" && query?.value) (query.value = ""), offer([...buttons.keys()]);
  else if (name === "Space" && query && text && event.target !== query && form.elements.start.value) query.focus();
  else if (/^(Backspace|Delete)$/.test(name) && text && !text.value && !query?.value) event.repeat || remove();
  else return false;
  event.preventDefault();
  return true;
}

// Phones and input methods send a digit as text, with no key.
export function typed(box) {
  waiting = null;
  const last = isOpen() && box.matches("[data-assist]") && box.value.normalize("NFKC").match(/\d$/);
  if (!last || box.value.normalize("NFKC").length > box.value.normalize("NFKC").search(/\d/) + 1) return false;
  box.value = box.value.slice(0, -1);
  if (box.value) changed(box);
  digit(+last[0]);
  return true;
}

// A new screen has been drawn.
export function start(screen, onChange) {
  [form, changed, waiting, lastMarked] = [screen, onChange, null, []];
  buttons = form.elements.parts ? [...byId("labels").children] : [];
  if (!buttons.length) return;
  offer([...buttons.keys()]);
  draw();
  byId("labels").onclick = (event) => {
    const button = event.target.closest("[data-label]");
    if (!button || !isOpen()) return;
    choose(button.dataset.label);
    // So that Enter submits, and does not press this button again.
    if (event.pointerType === "mouse") (form.querySelector("[data-focus]") ?? byId("item")).focus({ preventScroll: true });
  };
}
