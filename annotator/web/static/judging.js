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
  document.documentElement.style.scrollPaddingBottom = "";
  if (!item) return;
  if (!sheet.sheet) return sheet.addEventListener("load", () => drawn(), { once: true });
  const isSame = item.dataset.texts === texts, hasMoved = !isSame || item.dataset.rated !== rated;
  ({ texts, rated } = item.dataset);
  const asking = $("#asking").offsetHeight, output = $(".output[aria-current]");
  document.documentElement.style.scrollPaddingBottom = `${asking}px`;
  if (isSame && top !== null) scrollTo(0, item.offsetTop + top);
  if (output && hasMoved) reveal(output, $("#status").offsetHeight, innerHeight - asking, isSame);
  if (isSame && !isSameItem && !matchMedia("(prefers-reduced-motion)").matches) {
    $(".judged")?.animate({ transform: ["scale(1.25)", "none"], opacity: [0.2, 1] }, 350);
  }
}

// Unless they are already reading it. A first look starts at the prompt, if the output begins in sight.
function reveal(output, from, to, isSame) {
  const start = output.getBoundingClientRect().top, end = output.lastElementChild.getBoundingClientRect().bottom;
  const isWhole = start >= from && end <= to, fills = start <= from && end >= to;
  if (isWhole || fills || (!isSame && start < to - 100)) return;
  scrollBy(0, start > from && end - start < to - from ? end - to + 12 : start - from - 6);
}
