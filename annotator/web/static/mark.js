// Marking a stretch of the passage, by pointer, keys or search. Its offsets are the server's own, in code points.

let form, changed, searched, cells = [], span = null, anchor = null, matches = [], resume = null;
// The checkbox keeps its state from one item to the next.
let wasByCharacter = false;
export const byId = (id) => document.getElementById(id);
export const textOf = (cell) => (cell.firstElementChild ?? cell).firstChild.data;
const startOf = (index) => +cells[index].dataset.at;
const endOf = (index) => startOf(index) + [...textOf(cells[index])].length;
const clamp = (index) => Math.min(Math.max(index, 0), cells.length - 1);
const indexAt = (offset) => cells.reduce((found, cell, index) => (+cell.dataset.at <= offset ? index : found), 0);

// A span is its first and last cell.
function unitAt(index, byCharacter = byId("by-character").checked) {
  let first = clamp(index), last = first;
  if (byCharacter) return [first, last];
  while (first > 0 && !cells[first].classList.contains("word")) first--;
  while (last < cells.length - 1 && !cells[last + 1].classList.contains("word")) last++;
  return [first, last];
}

const joined = (one, other) => [Math.min(one[0], other[0]), Math.max(one[1], other[1])];

function show(next) {
  span = next;
  cells.forEach((cell, index) => cell.classList.toggle("selected", !!span && index >= span[0] && index <= span[1]));
  form.elements.start.value = span ? startOf(span[0]) : "";
  form.elements.end.value = span ? endOf(span[1]) : "";
  // Typed text is itself the answer only for a span, and only once it is known to stand for no match.
  const typed = form.elements.parts || isSearching() ? "" : form.elements.text.value;
  byId("marked").textContent = span ? cells.slice(span[0], span[1] + 1).map(textOf).join("") : typed;
}

// Whether the server has yet to say what the text in the box stands for.
export function isSearching() {
  const { text, as_typed: asTyped } = form.elements, query = cells.length && text.value.trim();
  return !!query && !span && !asTyped.checked && query !== searched;
}

function select(next, { keepsAnchor, reveal } = {}) {
  if (form.elements.text.readOnly) return;
  if (!keepsAnchor) anchor = next;
  [form.elements.text.value, form.elements.as_typed.checked, matches] = ["", false, []];
  byId("matches").replaceChildren();
  show(next);
  if (reveal !== undefined) cells[reveal].scrollIntoView({ block: "nearest" });
  changed();
}

// The next arrow key goes on from this offset.
export function clear(offset) {
  resume = indexAt(offset);
  getSelection().removeAllRanges();
  select(null);
}

function showMatch(step, options) {
  if (!matches.length) return;
  const now = matches.findIndex(([start]) => span && start === startOf(span[0]));
  const [start, end] = matches[(now + step + matches.length) % matches.length];
  show((anchor = [indexAt(start), indexAt(end - 1)]));
  cells[span[0]].scrollIntoView({ block: "nearest" });
  changed(null, options);
}

// The server has answered a search.
export function found() {
  const answer = byId("matches");
  if (!answer || answer.dataset.query !== form.elements.text.value.trim()) return;
  [matches, searched] = [JSON.parse(answer.dataset.places), answer.dataset.query];
  if (!span) matches.length ? showMatch(1, { keepsMessage: true }) : show(null);
}

function dragged() {
  const selection = getSelection();
  if (!cells.length || selection.isCollapsed || !byId("passage").contains(selection.anchorNode)) return false;
  const range = selection.getRangeAt(0), own = document.createRange();
  const inside = cells.flatMap((cell, index) => {
    own.selectNodeContents((cell.firstElementChild ?? cell).firstChild);
    return range.compareBoundaryPoints(Range.END_TO_START, own) < 0 && range.compareBoundaryPoints(Range.START_TO_END, own) > 0 ? [index] : [];
  });
  const isText = (index) => textOf(cells[index]).trim();
  while (inside.length && !isText(inside[0])) inside.shift();
  while (inside.length && !isText(inside[inside.length - 1])) inside.pop();
  if (inside.length) select(joined(unitAt(inside[0]), unitAt(inside[inside.length - 1])));
  return true;
}
document.addEventListener("selectionchange", dragged);

// A tap takes a word, and a second tap all up to another. The next starts again.
function tapped(event) {
  const index = cells.indexOf(event.target.closest("[data-at]"));
  if (dragged() || index < 0) return;
  const unit = unitAt(index), isBegun = span && String(span) === String(unitAt(span[0]));
  select(span && (isBegun || event.shiftKey) ? joined(span, unit) : unit);
  // An input method works only in a text box that has the focus.
  if (event.pointerType === "mouse") form.elements.text.focus({ preventScroll: true });
}

function nudged({ target }) {
  const { mark } = target.dataset, step = +target.value;
  if (mark === "next") return showMatch(1);
  if (mark === "clear") return select(null);
  if (!mark || !span) return;
  const [first, last] = span;
  select(mark === "start" ? [Math.min(clamp(first + step), last), last] : [first, Math.max(clamp(last + step), first)]);
}

function onNextLine(step) {
  const here = cells[span[step > 0 ? 1 : 0]].getBoundingClientRect(), left = cells[span[0]].getBoundingClientRect().left;
  const beyond = cells.map((cell, index) => [cell.getBoundingClientRect(), index]).filter(([box]) => step * (box.top - here.top) > here.height / 2);
  const distance = ([box]) => 1000 * Math.abs(box.top - here.top) + Math.abs(box.left - left);
  return beyond.sort((one, other) => distance(one) - distance(other))[0]?.[1] ?? span[0];
}

// Returns whether the key was used.
export function key(event, inBox) {
  if (!cells.length) return false;
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  const isVertical = event.key === "ArrowUp" || event.key === "ArrowDown", hasText = form.elements.text.value;
  const byCharacter = event.ctrlKey || event.altKey || undefined;
  if (event.key === "Escape" && (span || hasText)) select(null);
  else if (!step || (inBox && hasText && !isVertical)) return false;
  else if (isVertical && matches.length) showMatch(step);
  else if (span && event.shiftKey && !isVertical) {
    const [first, last] = span, movesStart = first < anchor[0] || (step < 0 && unitAt(last, byCharacter)[0] <= first);
    const edge = movesStart ? first : last, unit = unitAt(edge, byCharacter);
    const to = movesStart
      ? Math.min(step < 0 ? unitAt(first - 1, byCharacter)[0] : unit[1] + 1, anchor[0])
      : step > 0 ? unitAt(last + 1, byCharacter)[1] : unit[0] - 1;
    select(movesStart ? [to, last] : [first, to], { keepsAnchor: true, reveal: to });
  } else {
    const inView = Math.max(cells.findIndex((cell) => cell.getBoundingClientRect().top > 0), 0);
    const to = !span ? resume ?? inView : isVertical ? onNextLine(step) : step > 0 ? span[1] + 1 : span[0] - 1;
    select(unitAt(to, byCharacter), { reveal: clamp(to) });
  }
  getSelection().removeAllRanges();
  event.preventDefault();
  return true;
}

// A new screen has been drawn.
export function start(screen, onChange) {
  [form, changed, matches, resume, searched] = [screen, onChange, [], null, null];
  cells = byId("marked") ? [...byId("passage").querySelectorAll("[data-at]")] : [];
  if (!cells.length) return;
  const { start, end, text, as_typed: asTyped } = form.elements;
  show((anchor = start.value ? [indexAt(+start.value), indexAt(end.value - 1)] : null));
  byId("by-character").checked = wasByCharacter;
  byId("by-character").onchange = ({ target }) => (wasByCharacter = target.checked);
  byId("passage").onclick = tapped;
  form.onclick = nudged;
  // A digit that an input method adds to an entity's search is its label.
  text.oninput = asTyped.oninput = ({ data }) => {
    if (form.elements.parts && /^[0-9０-９]$/.test(data)) return;
    [matches, searched] = [[], null];
    show(null);
  };
}
