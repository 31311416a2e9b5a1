// Which entry is selected, and keeping its evidence in view.

const article = document.getElementById("article");

export const cards = (within = document) => [...within.querySelectorAll(".card")];
export const cardOf = (id) => document.getElementById(`entry-${id}`);
export const selected = () => document.querySelector(".card.selected");
export const isSending = (card) => card.classList.contains("sending");
export const isTodo = (card) => "todo" in card.dataset && !isSending(card);

export function select(card, { scrollPaper = true } = {}) {
  if (!card) return;
  selected()?.classList.remove("selected");
  card.classList.add("selected");
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", `#${card.id}`);

  const { id } = card.dataset;
  for (const old of article.querySelectorAll(".current")) old.classList.remove("current");
  const places = article.querySelectorAll(`[data-cited~="${id}"], [data-of~="${id}"]`);
  for (const place of places) place.classList.add("current");
  // An entry that is listed under a table is shown there, even if the text repeats it.
  const inTable = card.closest("section").querySelector("[data-do=acceptTable]");
  const place = (inTable && article.querySelector("table .current")) || places[0];
  if (place && scrollPaper) reveal(place);
}

function reveal(place) {
  const figure = place.closest("figure");
  if (figure) {
    figure.scrollIntoView({ block: "nearest" });
    place.scrollIntoView({ block: "nearest", inline: "nearest" });
    return;
  }
  const [box, view] = [place, article].map((element) => element.getBoundingClientRect());
  if (box.top < view.top || box.bottom > view.bottom) place.scrollIntoView({ block: "center" });
}

export function move(step) {
  const all = cards();
  select(all[all.indexOf(selected()) + step]);
}

/** The next entry that waits for this curator, starting again from the top. */
export function nextTodo(card) {
  const all = cards();
  const start = all.indexOf(card);
  return [...all.slice(start + 1), ...all.slice(0, start)].find(isTodo);
}

export function replaceCards(html) {
  for (const [id, markup] of Object.entries(html ?? {})) {
    const wasSelected = cardOf(id) === selected();
    cardOf(id).outerHTML = markup;
    if (wasSelected) select(cardOf(id), { scrollPaper: false });
  }
}

// A click on evidence selects its entry, and further clicks the others that cite it.
article.addEventListener("click", ({ target }) => {
  const place = target.closest("[data-of], [data-cited]");
  if (!place || !getSelection().isCollapsed) return;
  const ids = (place.dataset.of ?? place.dataset.cited).split(" ");
  const next = (ids.indexOf(selected()?.dataset.id) + 1) % ids.length;
  select(cardOf(ids[next]), { scrollPaper: false });
});
