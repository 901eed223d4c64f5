// Suggested repairs and findings. They come in a request of their own, so they never delay an edit.

import { loginLink } from "./alerts.js";
import { button, byId, element, onceOnScreen } from "../dom.js";
import { replaceKeepingDrafts } from "./drafts.js";
import { edit } from "./outbox.js";
import { call, config, request } from "./server.js";
import { display, keepView, stage } from "./stage.js";
import { editable, on, state } from "./store.js";

const box = byId("suggestions");
let asked = null;
let previewed = null;
let restore = null; // while a preview shows

export async function loadSuggestions() {
  const own = (asked = { version: state.version });
  const answer = await request(config.suggestions);
  if (asked !== own) return;
  if (answer.status === 200) return replaceKeepingDrafts(box, answer.text);
  box.replaceChildren(
    element("p", { className: "hint" }, `The suggestions could not be loaded. ${answer.reason}`),
    element("div", { className: "row" }, button("Load them again", loadSuggestions), loginLink(answer)));
}

async function preview(source) {
  if (source === previewed) return;
  previewed = source;
  const { picture, changed } = source ? await call("preview", { body: JSON.parse(source.dataset.edits) }) : {};
  if (source !== previewed) return;
  if (picture && stage.firstElementChild) {
    restore ??= keepView();
    display(picture, changed);
  } else {
    restore?.(state.picture);
    restore = null;
  }
  byId("previewing").hidden = !restore;
}

function forgetPreview() {
  previewed = restore = null;
  byId("previewing").hidden = true;
}

on("refocused", forgetPreview);
on("state", () => {
  forgetPreview();
  if (asked?.version === state.version) return;
  box.replaceChildren(); // they were for the tree as it was
  asked = { version: state.version };
  onceOnScreen(loadSuggestions);
});

document.addEventListener("click", ({ target }) => {
  const edits = target.closest("[data-edits]")?.dataset.edits;
  if (edits && editable) edit(...JSON.parse(edits));
});

// Not pointerover: that also fires when a button is redrawn under a pointer at rest.
for (const type of ["pointermove", "focusin"]) {
  document.addEventListener(type, ({ target }) => preview(target.closest?.("[data-edits]") ?? null));
}
