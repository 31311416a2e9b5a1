// Deciding on a paper's entries, by key or by mouse.

import { askName, curator, onSubmit, postForJson, request, say } from "./requests.js";
import {
  cardOf,
  cards,
  isSending,
  isTodo,
  move,
  nextTodo,
  replaceCards,
  select,
  selected,
} from "./selection.js";

const { study, review } = document.getElementById("paper").dataset;
const DONE = {
  accept: "accepted",
  reject: "rejected",
  undo: "took back your verdict on",
  reopen: "reopened",
};
const MOVES = { j: 1, arrowdown: 1, k: -1, arrowup: -1 };

const undoable = []; // Steps, each with the `ids` that it changed and a way to `revert` it.
let sending = Promise.resolve();
let unsent = 0;
let failures = 0;
let isOpeningForm = false;

/** Requests go one at a time, so a quick typist never waits. A failure drops those behind it. */
function inTurn(task) {
  const failuresBefore = failures;
  unsent += 1;
  sending = sending
    .then(() => (failures === failuresBefore ? task() : undefined))
    .catch((error) => {
      failures += 1;
      const dropped = unsent > 1 ? " What you decided after it was not recorded either." : "";
      say(error.message + dropped, true);
    })
    .finally(() => {
      unsent -= 1;
      if (!unsent) for (const card of cards()) card.classList.remove("sending");
      showProgress();
    });
}

async function change(url, body) {
  try {
    replaceCards((await postForJson(url, { by: curator, ...body })).cards);
  } catch (error) {
    replaceCards(error.cards);
    throw error;
  }
}

function decide(action, targets, note = "") {
  if (targets.some(isSending)) return;
  for (const card of targets) card.classList.add("sending");
  const ids = targets.map((card) => card.dataset.id);
  // The revisions on the screen at the key press, whatever arrives before this is sent.
  const shown = Object.fromEntries(targets.map(({ dataset }) => [dataset.id, +dataset.revision]));
  inTurn(async () => {
    const before = cardOf(ids[0]).dataset.own || "undo";
    await change("/decisions", { action, shown, note }).catch((error) => {
      select(cardOf(ids[0]));
      throw error;
    });
    // Reopening sets other curators' verdicts aside, and only they can give those again.
    if (action === "reopen") undoable.length = 0;
    else undoable.push({ ids, revert: () => change("/decisions", { action: before, shown }) });
    say(`You ${DONE[action]} ${ids.length === 1 ? `entry #${ids[0]}` : `${ids.length} entries`}.`);
  });
  if (action === "accept" || action === "reject") select(nextTodo(targets.at(-1)));
}

const waitingIn = (section) =>
  cards(section).filter((card) => isTodo(card) && card.dataset.status === "pending");
const isLikely = (card) => card.dataset.certainty === "likely";

function showProgress() {
  const left = cards().filter((card) => isTodo(card) || isSending(card)).length;
  const done = cards().length ? "Nothing left for you here" : "";
  document.getElementById("progress").textContent = left ? `${left} to decide` : done;
  document.querySelector("[data-key=n]").classList.toggle("primary", !left);
  document.querySelector("[data-do=undoLast]").disabled = !undoable.length && !unsent;
  for (const all of document.querySelectorAll("[data-do=acceptTable]")) {
    const waiting = waitingIn(all.closest("section"));
    const likely = waiting.filter(isLikely).length;
    all.hidden = !waiting.length;
    all.firstElementChild.textContent = `Accept all ${waiting.length}`;
    const some = all.previousElementSibling;
    some.hidden = likely === 0 || likely === waiting.length;
    some.textContent = `Accept ${likely} likely`;
  }
}

function openForm(url, container, handle) {
  isOpeningForm = true;
  inTurn(async () => showForm(await (await request(url)).text(), container, handle));
  sending.then(() => (isOpeningForm = false));
}

function showForm(html, container, handle) {
  actions.cancel();
  container().insertAdjacentHTML("beforeend", html);
  const form = container().querySelector(".values-form");
  onSubmit(form, (fields) => handle(form, fields));
  form.scrollIntoView({ block: "nearest" });
  const first = form.querySelector("[data-revision] [name=estimate], textarea") ?? form.elements[0];
  first.focus();
  first.select?.();
}

async function saveEdit(id, form) {
  const changed = [...form.querySelectorAll("[data-was]")].filter(
    (field) => field.value !== field.dataset.was,
  );
  if (!changed.length) return actions.cancel();
  const valuesBy = (read) => Object.fromEntries(changed.map((field) => [field.name, read(field)]));
  await change(`/entries/${id}`, {
    revision: +form.dataset.revision,
    values: valuesBy((field) => field.value),
  });
  const undoing = {
    revision: +cardOf(id).dataset.revision,
    values: valuesBy((field) => field.dataset.was),
  };
  // The edit voided every earlier verdict on this entry, so those steps cannot be undone.
  undoable.splice(0, Infinity, ...undoable.filter((step) => !step.ids.includes(id)));
  undoable.push({ ids: [id], revert: () => change(`/entries/${id}`, undoing) });
  say("Saved. It still needs accepting.");
  showProgress();
}

async function saveNew(_form, { review: chosen = "", evidence, ...values }) {
  const added = await postForJson(`/papers/${study}/entries`, {
    by: curator,
    review: chosen,
    evidence,
    values,
  });
  const query = chosen === review ? location.search : "";
  history.replaceState(null, "", `${location.pathname}${query}#entry-${added.id}`);
  location.reload();
}

const actions = {
  accept: (card) => decide("accept", [card]),
  reject: (card) => decide("reject", [card]),
  withdraw: (card) => decide("undo", [card]),
  reopen: (card) => decide("reopen", [card]),
  askReason(card) {
    const form = card.querySelector(".reason");
    form.hidden = false;
    form.elements.note.focus();
    form.onsubmit = (event) => {
      event.preventDefault();
      actions.cancel();
      decide("reject", [card], form.elements.note.value);
    };
  },
  edit({ dataset: { id } }) {
    openForm(
      `/entries/${id}/form`,
      () => cardOf(id),
      (form) => saveEdit(id, form),
    );
  },
  cancel() {
    document.querySelector(".values-form")?.remove();
    for (const form of document.querySelectorAll(".reason")) form.hidden = true;
    selected()?.focus({ preventScroll: true });
  },
  acceptLikely(_card, button) {
    decide("accept", waitingIn(button.closest("section")).filter(isLikely));
  },
  acceptTable(_card, button) {
    const waiting = waitingIn(button.closest("section"));
    const unsure = waiting.length - waiting.filter(isLikely).length;
    const question = `Not marked as likely: ${unsure} of these ${waiting.length}. Accept them all?`;
    if (!unsure || confirm(question)) decide("accept", waiting);
  },
  undoLast() {
    inTurn(async () => {
      const step = undoable.pop();
      if (!step) return;
      select(cardOf(step.ids[0]));
      await step.revert();
      say("Undone.");
    });
  },
  suggest() {
    say("Reading the paper…");
    inTurn(async () => {
      const { open, html } = await postForJson("/suggest", { study: +study, review });
      if (open) sending.then(() => location.reload());
      else document.getElementById("draft").innerHTML = html;
    });
  },
};

document.querySelector("aside").addEventListener("click", (event) => {
  const card = event.target.closest(".card");
  const button = event.target.closest("[data-do]");
  if (!button) {
    if (card && !event.target.closest("form") && getSelection().isCollapsed) select(card);
  } else if (!curator) {
    askName();
  } else if (event.detail < 2 || button.dataset.do === "undoLast") {
    // The second half of a double click would land on the next entry's button.
    actions[button.dataset.do](card, button);
    showProgress();
  }
});

document.getElementById("new-entry").onchange = ({ target }) => {
  const url = `/papers/${study}/form?${new URLSearchParams({ kind: target.value, review })}`;
  target.value = "";
  openForm(url, () => document.getElementById("draft"), saveNew);
};

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]"))
    return;
  if (key === "escape") return actions.cancel();
  if (key === "enter" && event.target.matches("textarea")) {
    event.preventDefault();
    return event.target.form.querySelector("button").click();
  }
  // While values are being typed, no key decides anything.
  if (
    event.target.closest("form, select") ||
    isOpeningForm ||
    document.querySelector(".values-form")
  )
    return;
  if (key in MOVES && !(key.startsWith("arrow") && event.target.id === "article")) {
    event.preventDefault();
    return move(MOVES[key]);
  }
  const button = /^[a-z]$/.test(key) && !event.repeat && buttonFor(key);
  if (button) {
    event.preventDefault();
    button.click();
  }
});

function buttonFor(key) {
  if (key === "t")
    return selected()?.closest("section").querySelector("[data-do=acceptTable]:not([hidden])");
  return document.querySelector(`.selected [data-key=${key}], [data-key=${key}]:not(.card *)`);
}

document.querySelector("[data-key=n]").onclick = async (event) => {
  event.preventDefault();
  const [{ href }, failuresBefore] = [event.currentTarget, failures];
  await sending;
  if (failures === failuresBefore) location.assign(href);
};
addEventListener("beforeunload", (event) => unsent && event.preventDefault());

showProgress();
const linked = cardOf(location.hash.replace("#entry-", ""));
select(linked ?? cards().find(isTodo) ?? cards()[0]);
