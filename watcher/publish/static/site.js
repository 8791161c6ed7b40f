// Everything here is an addition: the pages read well without it.
"use strict";
document.documentElement.classList.add("js");

const ROWS_AT_ONCE = 200;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function warnWhenOverdue(notice) {
  const check = () => (notice.hidden = Date.now() < Date.parse(notice.dataset.overdue));
  check();
  document.addEventListener("visibilitychange", check);
}

// Only the matching rows are in the table, and only the first of those, so that typing stays instant.
function filterWatches(form) {
  const body = document.querySelector(".watches tbody");
  const more = document.getElementById("show-more");
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const rows = [...body.rows].map((row) => {
    const texts = [...row.cells[0].children].map((part) => part.textContent);
    return { row, text: fold([...texts, row.querySelector("a").getAttribute("href").slice(8, -11), row.dataset.note].join(" ")) };
  });
  const fields = all("[name]", form);
  let limit = ROWS_AT_ONCE;

  function show() {
    const words = fold(form.q.value).split(/\s+/);
    const choices = all("select", form).filter((select) => select.value);
    const found = rows.filter(
      ({ row, text }) =>
        words.every((word) => text.includes(word)) &&
        choices.every(({ name, value }) => row.dataset[name]?.split(",").includes(value)),
    );
    body.replaceChildren(...found.slice(0, limit).map(({ row }) => row));
    more.hidden = found.length <= limit;
    document.getElementById("nothing").hidden = found.length > 0;
    const total = `${rows.length.toLocaleString("en")} ${rows.length === 1 ? "watch" : "watches"}`;
    form.querySelector("output").value = found.length < rows.length ? `${found.length.toLocaleString("en")} of ${total}` : total;
  }

  const asked = new URLSearchParams(location.search);
  for (const field of fields) field.value = asked.get(field.name) ?? "";
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    limit = ROWS_AT_ONCE;
    show();
    const query = String(new URLSearchParams(fields.filter(({ value }) => value).map(({ name, value }) => [name, value])));
    history.replaceState(null, "", query ? `?${query}` : location.pathname);
  });
  more.addEventListener("click", () => {
    const first = limit;
    limit *= 3;
    show();
    body.rows[first].querySelector("a").focus({ preventScroll: true });
  });
  show();
  body.classList.add("filtered");
}

// The old side is a copy of each block. The style sheet hides what does not belong on a side.
function pairUp(diff) {
  for (const block of all(".line, .table", diff)) {
    const pair = Object.assign(document.createElement("div"), { className: "pair" });
    const old = block.cloneNode(true);
    const holder = block.matches(".moved-away") ? block : old;
    for (const label of all("[id]", holder)) label.removeAttribute("id");
    block.replaceWith(pair);
    for (const [side, content] of [["old", old], ["new", block]]) {
      pair.appendChild(Object.assign(document.createElement("div"), { className: side })).append(content);
    }
  }
}

function offerViews(views) {
  const inline = all(".diff");
  const split = new Map();

  function choose(view) {
    for (const button of views.children) button.setAttribute("aria-pressed", button.dataset.view === view);
    document.body.classList.toggle("wide", view === "split");
    for (const diff of inline) {
      if (view === "split" && !split.has(diff)) {
        split.set(diff, diff.cloneNode(true));
        split.get(diff).classList.add("split");
        pairUp(split.get(diff));
      }
      if (view === "split") diff.replaceWith(split.get(diff));
      else split.get(diff)?.replaceWith(diff);
    }
  }

  // Storage throws where the browser blocks it.
  const remember = (action) => {
    try {
      return action(localStorage);
    } catch {
      return null;
    }
  };
  views.addEventListener("click", ({ target }) => {
    if (!target.dataset.view) return;
    choose(target.dataset.view);
    remember((storage) => storage.setItem("watcher-view", target.dataset.view));
  });
  const wanted = new URLSearchParams(location.search).get("view") ?? remember((storage) => storage.getItem("watcher-view"));
  if (wanted === "split" && views.offsetParent) choose("split");
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea")) return;
  const target = { "/": "input[type=search]", p: ".toolbar [rel=prev]", n: ".toolbar [rel=next]" }[event.key];
  const element = target && document.querySelector(target);
  if (!element) return;
  event.preventDefault();
  element.matches("a") ? element.click() : element.focus();
});

document.addEventListener("DOMContentLoaded", () => {
  all("[data-overdue]").forEach(warnWhenOverdue);
  all(".filters").forEach(filterWatches);
  all(".views").forEach(offerViews);
});
