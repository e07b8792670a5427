// The part of the screen that the server draws from what is typed: a list of labels, matches or a preview.
// While it is stale it shows no digits and no preview, so that no press can rest on them.

import { patch } from "./patch.js";

const LONGEST_WAIT = 2000, TIME_TO_AIM = 300;
const asked = new Map();
let page, drawnFor, staleSince = null, movedAt = -Infinity, held = null;
const area = () => document.getElementById("assist");
const values = (text, tick) => JSON.stringify([...document.querySelectorAll("[data-assist]")].map((box) => box[box.type === "checkbox" ? tick : text]));
const typed = () => values("value", "checked");
const isTurning = () => [...asked.values()].some(({ turn }) => turn);
export const isStale = () => !!area() && (typed() !== drawnFor || isTurning());
export const isHolding = () => !!held;

// `given` has send(turn), which returns the request's id, isStalled() and refuse(why).
export const start = (given) => (page = given);

// A digit that is ahead of its list can be relied on after letters, as in dc1, or if only one label fits.
export const isForeseeable = (query, count) => count <= 1 || /^[ -~]+$/.test(query.normalize("NFKC"));

// Labels have moved at a time that nobody could expect, so a press that is under way was aimed at something else.
export const moved = () => (movedAt = performance.now());
export const hasJustMoved = (at) => at < movedAt + TIME_TO_AIM;

function showStaleness() {
  area()?.classList.toggle("stale", isStale());
  staleSince = isStale() ? staleSince ?? performance.now() : null;
}

export function ask(turn = "") {
  if (turn && page.isStalled()) return page.refuse("noSearch");
  asked.set(page.send(turn), { text: typed(), turn });
  showStaleness();
}

// Keeps a press until the search is answered. It is given up, aloud, if that takes long.
export function hold(take, onGivenUp) {
  if (held) {
    onGivenUp?.();
    return giveUp();
  }
  held = { take, onGivenUp, text: typed(), timer: setTimeout(giveUp, LONGEST_WAIT) };
  if (page.isStalled()) giveUp();
}

function release() {
  const was = held;
  clearTimeout(was?.timer);
  held = null;
  return was;
}

export function giveUp() {
  if (!held) return;
  release().onGivenUp?.();
  page.refuse(page.isStalled() ? "noSearch" : "ahead");
}

// Only the reply to what the boxes hold now is shown. `show` then passes it on to the inputs.
export function replied({ id, assist: html }, show) {
  const { text = typed() } = asked.get(id) ?? {};
  asked.delete(id);
  if (html === undefined || !area()) return;
  if (text !== typed()) return asked.size || ask();
  if (staleSince !== null && performance.now() - staleSince > TIME_TO_AIM) moved();
  patch(area(), html);
  [drawnFor, staleSince] = [text, null];
  showStaleness();
  if (held?.text !== text) giveUp();
  const press = release();
  show();
  press?.take();
}

// A screen comes with this part drawn for its own starting values, whatever the boxes have kept.
export function drawn() {
  giveUp();
  [drawnFor, staleSince] = [values("defaultValue", "defaultChecked"), null];
  if (isStale()) ask();
}

// What was asked on the last connection gets no reply.
export function reconnected() {
  asked.clear();
  if (area()) ask();
}
