// Keeps the reading position while the texts stay the same, and brings the output that is being rated into view.

const $ = (selector) => document.querySelector(selector);
// `top` counts from the item's start, as a notice above it may come or go. It is null until they scroll.
let texts, rated, top = null;

// Before a screen is replaced.
export function leaving() {
  const item = $("#item[data-texts]");
  if (item) top = scrollY ? scrollY - item.offsetTop : null;
}

export function drawn(isSameItem) {
  const item = $("#item[data-texts]"), sheet = $("#judging");
  if (!item) return;
  if (!sheet.sheet) return sheet.addEventListener("load", () => drawn(), { once: true });
  const isSame = item.dataset.texts === texts, hasMoved = !isSame || item.dataset.rated !== rated;
  ({ texts, rated } = item.dataset);
  const asking = $("#asking").offsetHeight, output = $(".output[aria-current]");
  if (isSame && top !== null) scrollTo(0, item.offsetTop + top);
  if (output && hasMoved) reveal(output, $("#status").offsetHeight, innerHeight - asking, isSame);
  if (isSame && !isSameItem && !matchMedia("(prefers-reduced-motion)").matches) {
    $(".judged")?.animate({ transform: ["scale(1.3)", "none"] }, 350);
  }
}

// Unless they are already reading it. A first look starts at the prompt, if the output begins in sight.
function reveal(output, from, to, isSame) {
  const start = output.getBoundingClientRect().top, end = output.lastElementChild.getBoundingClientRect().bottom;
  const isWhole = start >= from && end <= to, fills = start <= from && end >= to;
  if (isWhole || fills || (!isSame && start < to - 100)) return;
  scrollBy(0, start > from && end - start < to - from ? end - to + 12 : start - from - 6);
}

// The browser's own page would skip the lines that lie under the question and the titles.
addEventListener("keydown", (event) => {
  const isSpace = event.key === " " && !event.target.matches("button, input") && !$("#feedback");
  const pages = isSpace ? (event.shiftKey ? -1 : 1) : { PageDown: 1, PageUp: -1 }[event.key];
  if (!pages || !$("#asking") || event.isComposing || event.ctrlKey) return;
  event.preventDefault();
  scrollBy(0, pages * Math.max(innerHeight - $("#asking").offsetHeight - 110, 40));
});
