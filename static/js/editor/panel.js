// The parts of the page that the server renders, and the markup by which they ask for behaviour.

import { alertUser, dismiss, loginLink } from "./alerts.js";
import { run } from "./commands.js";
import { byId } from "../dom.js";
import { replaceKeepingDrafts } from "./drafts.js";
import * as outbox from "./outbox.js";
import { loadSections } from "./sections.js";
import { request } from "./server.js";
import { editable, on, redraw, select, state } from "./store.js";
import { loadSuggestions } from "./suggestions.js";

const posting = new Set();

async function post(form, submitter) {
  const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const data = new FormData(form, submitter);
  data.delete("csrfmiddlewaretoken"); // it is from before any later login; the request has the present one
  const key = JSON.stringify([url, ...data]);
  if (posting.has(key)) return;
  posting.add(key);
  const answer = await request(url, data);
  if (answer.status === 204) {
    dismiss();
    form.reset();
    if (form.popover) form.togglePopover(false);
    byId("stage").focus();
  } else {
    alertUser("error", `Not saved. ${answer.reason}`, loginLink(answer));
  }
  await Promise.all([redraw().then(loadSections), loadSuggestions()]);
  posting.delete(key);
}

on("state", () => {
  replaceKeepingDrafts(byId("verdict"), state.verdict);
  replaceKeepingDrafts(byId("review"), state.review);
  byId("next").querySelector("button").classList.toggle("primary", !state.failing.length);
  document.querySelector("[data-while-failing]")?.classList.toggle("needless", !state.failing.length);
  if (editable) {
    document.querySelector("[data-command=undo]").disabled = !state.canUndo;
    document.querySelector("[data-command=redo]").disabled = !state.canRedo;
  }
});

for (const link of document.querySelectorAll("#editor [download]")) link.addEventListener("click", () => (link.search = location.search));

document.addEventListener("click", ({ target }) => {
  const data = target.closest("[data-select], [data-command]")?.dataset ?? {};
  if (data.select) select([data.select]);
  else if (data.command) run(data.command);
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.matches("[data-remote]")) {
    event.preventDefault();
    post(form, event.submitter);
  } else if (form.id === "next" && outbox.waiting().length) {
    event.preventDefault();
    if (await outbox.send()) form.submit();
  }
});
