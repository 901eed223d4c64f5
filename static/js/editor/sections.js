// Sections of the panel that follow the picture. Each is loaded anew for every version of the sentence.

import { element, onceOnScreen } from "../dom.js";
import { replaceKeepingDrafts } from "./drafts.js";
import { request } from "./server.js";
import { on, state } from "./store.js";

let version = null;
let asked = null;

export function loadSections() {
  const own = (asked = {});
  return Promise.all([...document.querySelectorAll("#panel [data-load]")].map(async (section) => {
    const answer = await request(section.dataset.load);
    if (own !== asked) return;
    if (answer.status === 200) replaceKeepingDrafts(section, answer.text);
    else section.replaceChildren(element("p", { className: "hint" }, "This part could not be loaded."));
  }));
}

on("state", () => {
  if (version !== state.version) onceOnScreen(loadSections);
  version = state.version;
});
