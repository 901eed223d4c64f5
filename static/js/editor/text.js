// Under the picture: the whole sentence as text, and an overview of it with a tick for each word.

import { byId, element } from "../dom.js";
import { clickNode } from "./pointer.js";
import { stage, visibleArea } from "./stage.js";
import { announce, facts, idsOf, on, selection, state, wordsOf } from "./store.js";

const [text, overview] = [byId("text"), byId("overview")];
let listed = null;

function wordElement(id, properties) {
  const made = element("span", properties);
  made.dataset.word = id;
  return made;
}

function highlight(parts, className, ids) {
  const chosen = new Set(ids);
  for (const part of parts) for (const word of part.children) word.classList.toggle(className, chosen.has(word.dataset.word));
}

on("state", () => {
  const words = idsOf("word");
  const latest = JSON.stringify(words.map((id) => [id, facts(id).form]));
  if (latest !== listed) list(words);
  listed = latest;
  highlight([overview], "failing", state.failing.filter(facts).flatMap((id) => wordsOf([id]).slice(0, 1)));
});

function list(words) {
  text.replaceChildren(...words.flatMap((id) => [wordElement(id, { textContent: facts(id).form }), " "]).slice(0, -1));
  overview.replaceChildren(...words.map((id) => wordElement(id, { title: facts(id).form })));
}

on("selection", () => highlight([text, overview], "selected", wordsOf(selection)));

// Only a text of hundreds of words scrolls.
on("reveal", () => {
  const first = text.querySelector(".selected");
  if (first) text.scrollTop = first.offsetTop - text.clientHeight / 2;
});

on("view", () => {
  const { left, right } = visibleArea();
  const inView = (shapes) => [...stage.querySelectorAll(shapes)]
    .filter(({ x, width }) => x.baseVal.value < right && x.baseVal.value + width.baseVal.value > left)
    .map(({ dataset }) => dataset);
  const words = idsOf("word");
  const folded = inView(".word.folded").flatMap(({ first, last }) => words.slice(words.indexOf(first), words.indexOf(last) + 1));
  const shown = inView(".word[data-node]").map(({ node }) => node);
  highlight([text, overview], "shown", shown);
  highlight([overview], "in-view", [...shown, ...folded]);
  overview.classList.toggle("needless", shown.length === words.length);
});

for (const part of [text, overview]) {
  part.addEventListener("click", (event) => {
    if (!event.target.dataset.word) return;
    stage.focus({ preventScroll: true });
    clickNode({ node: event.target.dataset.word }, event);
    announce("reveal");
  });
}
