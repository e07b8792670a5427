"use strict";
// Filters and draws the item table. All that it shows is set as text, never as HTML.

const byId = (id) => document.getElementById(id);
const PAGE = 25;

addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((each) => (each.open = true)));

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function answer(task, [text, score, state], none, suffix = "") {
  const said = state === "answer" ? text : state === "unclear" ? "(unclear)" : none;
  if (score === null || state === "unclear") return element("div", "", said + suffix);
  if (task.graded) return element("div", "", `${said}${suffix} [${Math.round(100 * score)}]`);
  return element("div", score ? "right" : "wrong", `${score ? "✓" : "✗"} ${said}${suffix}`);
}

function itemCell(task, item) {
  const fields = item.fields.map((segments, index) => {
    if (!segments.some(([text]) => text)) return "";
    const title = task.titles[index] ? element("span", "title", `${task.titles[index]}: `) : "";
    return element("p", "", title, ...segments.map(([text, role]) => (role ? element("mark", role, text) : text)));
  });
  const tags = Object.entries(item.tags).map(([tag, value]) => `${tag}: ${value}`);
  const about = [item.id, item.source && `source id ${item.source}`, ...tags].filter(Boolean).join(" · ");
  const question = element("p", "question", task.question);
  return element("td", "", ...fields, question, element("p", "", item.options.join("\n")), element("p", "note", about));
}

function answersCell(task, item, models) {
  const votes = item.votes.map((vote) => answer(task, vote, "(abstained)", ` × ${vote[3]}`));
  const lines = [
    ...(item.gold.length ? [["Gold", [item.gold.join("\n")]]] : []),
    [item.tied ? "People (tied)" : "People", votes],
    ...item.models.flatMap((own, index) => (own ? [[models[index], [answer(task, own, "(no answer)")]]] : [])),
  ];
  const parts = lines.flatMap(([name, given]) => [element("dt", "", name), element("dd", "", ...given)]);
  return element("td", "", element("dl", "", ...parts));
}

function searchable(item) {
  const texts = item.fields.map((segments) => segments.map(([text]) => text).join("").replace(/[【】〖〗]/g, ""));
  return [item.id, item.source, ...texts, ...item.options].join("\n").toLowerCase();
}

function matches(task, item, { show, model, tag, search, task: wanted }) {
  if (wanted && task.task !== wanted) return false;
  if (tag && !Object.entries(item.tags).some((entry) => entry.join(": ") === tag)) return false;
  if (search.trim() && !searchable(item).includes(search.trim().toLowerCase())) return false;
  if (show === "people" || show === "model") {
    return item.models.some((own, index) => own && own[3] === show && (!model || +model === index));
  }
  return !show || item[show];
}

function start({ models, tasks }) {
  const form = byId("filters");
  const body = byId("item-table").tBodies[0];
  const all = tasks.flatMap((task) => task.items.map((item) => [task, item]));
  let found = [];

  function offer(name, options, least) {
    for (const [text, value] of options) form.elements[name].add(new Option(text, value));
    form.elements[name].parentElement.hidden = options.length < least;
  }

  function showMore() {
    for (const [task, item] of found.slice(body.rows.length, body.rows.length * 2 + PAGE)) {
      const row = element("tr", "", itemCell(task, item), answersCell(task, item, models));
      row.lang = task.lang;
      body.append(row);
    }
    const filters = [...form.querySelectorAll("select")].filter((each) => each.value && !each.disabled);
    const named = [...filters.map((each) => each.selectedOptions[0].text), form.elements.search.value].filter(Boolean);
    const [count, total] = [found.length, all.length].map((each) => each.toLocaleString("en"));
    const first = body.rows.length < found.length ? ` The first ${body.rows.length} are shown.` : "";
    byId("shown").textContent = `${count} of ${total} items${named.length ? ` (${named.join("; ")})` : ""}.${first}`;
    byId("more").hidden = !first;
  }

  function filter() {
    const { show, model } = form.elements;
    model.disabled = show.value !== "people" && show.value !== "model";
    const wanted = Object.fromEntries(new FormData(form));
    found = all.filter(([task, item]) => matches(task, item, wanted));
    body.replaceChildren();
    showMore();
  }

  const tags = new Set(all.flatMap(([, item]) => Object.entries(item.tags).map((entry) => entry.join(": "))));
  offer("model", models.map((name, index) => [name, index]), 2);
  offer("task", tasks.map(({ task }) => [task, task]), 2);
  offer("tag", [...tags].sort().map((tag) => [tag, tag]), 1);
  byId("graded").hidden = !tasks.some((task) => task.graded && task.items[0]?.gold.length);
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("more").addEventListener("click", showMore);
  for (const link of document.querySelectorAll("a[data-task]")) {
    link.addEventListener("click", () => {
      form.reset();
      form.elements.task.value = link.dataset.task;
      filter();
    });
  }
  filter();
}

if (byId("item-data")) start(JSON.parse(byId("item-data").textContent));
