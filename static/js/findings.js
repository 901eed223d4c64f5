// A finding that is dismissed or repaired stays where it is, and shows what has become of it. So the list
// neither scrolls nor takes its new order until it is loaded again.

import { byId, fetchPage } from "./dom.js";

const rows = () => [...document.querySelectorAll("[data-finding]")];
let asked = null;

async function showAsTheyAre() {
  const url = (asked = new URL(location));
  for (const row of rows()) url.searchParams.append("shown", row.dataset.finding);
  const page = await fetchPage(url);
  if (asked !== url) return;
  if (rows().some((row) => !page.getElementById(row.id))) return location.reload(); // such as after a new audit
  byId("status").replaceWith(page.getElementById("status"));
  for (const row of rows()) replaceIfChanged(row, page.getElementById(row.id));
}

function replaceIfChanged(row, fresh) {
  if (row.dataset.state === fresh.dataset.state) return;
  const hadFocus = row.contains(document.activeElement);
  row.replaceWith(fresh);
  if (hadFocus) [...fresh.querySelectorAll("a, button")].at(-1).focus({ preventScroll: true });
}

function onSent(event) {
  event.preventDefault();
  showAsTheyAre();
}

// On the form itself, since its row may have been replaced by the time that the answer comes.
document.addEventListener("submit", ({ target }) => target.closest("[data-finding]") && target.addEventListener("sent", onSent));
