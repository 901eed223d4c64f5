// <input type="checkbox" data-all disabled> ticks all the named boxes of its form. In <form data-cases="NOUN" data-tally="URL">,
// the button in .apply says how many are ticked, and .tally what they would do.
// A box inside <div data-ticks="URL"> is saved there at once.

import "./forms/drafts.js"; // which has restored the ticks before they are counted
import { showNotice, shownNotice } from "./forms/notice.js";
import { csrfToken } from "./forms/token.js";

const boxesOf = (form) => [...form.querySelectorAll("[type=checkbox][name]:enabled")];

function count(all) {
  const boxes = boxesOf(all.form);
  const ticked = boxes.filter((box) => box.checked).length;
  all.checked = ticked > 0 && ticked === boxes.length;
  all.indeterminate = ticked > 0 && !all.checked;
  const noun = all.form.dataset.cases;
  if (!noun) return;
  const apply = all.form.querySelector(".apply button");
  apply.disabled = ticked === 0;
  apply.textContent = `Apply ${ticked.toLocaleString("en")} ${noun}${ticked === 1 ? "" : "s"}`;
}

function post(url, fields, options) {
  const request = { method: "POST", body: new URLSearchParams(fields), headers: { "X-CSRFToken": csrfToken() }, redirect: "manual" };
  return fetch(url, { ...request, ...options }).catch(() => null);
}

let tallying = null;

// The server counts, as a sentence with several cases may convert only if all are ticked.
async function tally(form) {
  if (!form.dataset.tally) return;
  tallying?.abort();
  const { signal } = (tallying = new AbortController());
  const shown = form.querySelector(".tally");
  shown.ariaBusy = "true";
  const answer = await post(form.dataset.tally, new FormData(form).getAll("case").map((id) => ["case", id]), { signal });
  const markup = answer?.ok && (await answer.text().catch(() => null));
  if (!signal.aborted) shown.outerHTML = markup || `<p class="tally muted">The effect of these ticks could not be worked out.</p>`;
}

// Cases that someone has left out take a second click.
function tickAll(all) {
  const usual = boxesOf(all.form).filter((box) => !box.checked && !box.matches("[data-exception]"));
  for (const box of all.checked && usual.length ? usual : boxesOf(all.form)) box.checked = all.checked;
}

let saving = Promise.resolve(); // one after the other, so that the last click on a box counts

async function save(url, fields) {
  const answer = await post(url, fields, { keepalive: true });
  // A notice of the form itself, such as that the login has ended, says more.
  if (answer?.status !== 204 && !shownNotice()) showNotice("This tick could not be saved for your colleagues. Applying the repairs will save it.");
}

document.addEventListener("change", ({ target }) => {
  const url = target.closest("[data-ticks]")?.dataset.ticks;
  const fields = { case: target.value, ticked: target.checked };
  if (url) saving = saving.then(() => save(url, fields));
  const all = target.form?.querySelector("[data-all]");
  if (!all) return;
  if (target === all) tickAll(all);
  count(all);
  tally(all.form);
});

for (const all of document.querySelectorAll("[data-all]")) {
  all.disabled = false; // until now, a click would have ticked nothing
  count(all);
  if (boxesOf(all.form).some((box) => box.checked !== box.defaultChecked)) tally(all.form);
}
