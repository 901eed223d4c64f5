// Keys, and the panel that lists them.

import { dismiss } from "./alerts.js";
import { COMMANDS, EDITS, VIEWS, run } from "./commands.js";
import { byId, element, keyCap } from "../dom.js";
import { controlOf, isCommand, keyOf } from "../keys.js";
import * as moving from "./moving.js";
import { discard } from "./outbox.js";
import * as picker from "./picker.js";
import { closeQuestion, openQuestion } from "../questions.js";
import { cancellable } from "./saving.js";
import { stage } from "./stage.js";
import { current, editable, select, selection } from "./store.js";
import * as table from "./table.js";

const ARROWS = { ArrowLeft: moving.left, ArrowRight: moving.right, ArrowUp: moving.up, ArrowDown: moving.down };

function escape() {
  if (picker.isOpen()) return picker.cancel();
  if (openQuestion()) closeQuestion();
  else if (!byId("help").hidden) byId("help").hidden = true;
  else if (!byId("alert").hidden) dismiss();
  else if (cancellable()) discard(cancellable());
  else if (selection.length > 1) select([current()]);
  else if (table.isOpen()) table.toggle();
  if (!table.hasFocus()) stage.focus(); // what is typed next is meant for a cell
}

const commandOf = (key) => Object.keys(COMMANDS).find((name) => COMMANDS[name].key === key);

// What a key does outside a text field, if anything. A key is known by its character, on any layout.
function actionFor(event) {
  const { code, shiftKey } = event;
  const key = keyOf(event);
  if (event.altKey) return null;
  if (event.ctrlKey || event.metaKey) {
    const command = { z: shiftKey ? "redo" : "undo", y: event.ctrlKey && "redo" }[key.toLowerCase()];
    return command && (() => run(command));
  }
  if (Object.hasOwn(ARROWS, key)) return () => ARROWS[key](shiftKey);
  if (commandOf(key)) return () => run(commandOf(key));
  const target = /^[1-9]$/.test(key) ? document.querySelectorAll("button.repair")[key - 1] : controlOf(key);
  if (target) return () => target.click();
  // A digit's key when it gives its other character, which takes Shift on most layouts but not on the French.
  const givesOther = /^Digit[1-9]$/.test(code) && key !== code.at(-1) && !event.getModifierState("AltGraph");
  return givesOther && (() => moving.toChild(code.at(-1)));
}

const mayRepeat = (key) => Object.hasOwn(ARROWS, key) || COMMANDS[commandOf(key)]?.zooms;

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return event.repeat || escape();
  if (picker.isOpen()) return picker.takeKey(event);
  const action = !event.defaultPrevented && isCommand(event) && actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || mayRepeat(event.key)) action();
});

const keysOf = (commands) => Object.values(commands).map(({ key, title }) => [key, title]);
const SECTIONS = {
  "Move": [
    ["← → ↑ ↓", "Sisters, parent, first child"],
    ["Shift ← →", "Select more (or Shift and click)"],
    ["Shift 1…9", "That child of the selected phrase (on a French keyboard, without Shift)"],
    ["n p", "Next and previous in the list"],
    [", .", "The sentence before and after in the text"],
  ],
  ...(editable && {
    "Edit": [["1…9", "Apply that repair"], ["k", "Dismiss the finding, and keep the tree"], ...keysOf(EDITS)],
    "In a picker": [
      ["a…z", "Filter the rows"],
      ["↑ ↓ Enter", "Choose a row"],
      ["1…9", "Take that tag, category or label; among words and phrases, filter"],
      ["Shift Enter", "Take a parent or category without the proposed labels"],
      ["F1", "Open the guidelines on that row"],
    ],
    "In the table of tokens": [
      ["← → ↑ ↓ Tab", "Move; with Shift, ↑ and ↓ select several rows"],
      ["a…z Enter", "Replace the value, or change it"],
      ["Delete", "Clear a lemma or morphology"],
      ["Ctrl D", "Fill down; Ctrl+C and Ctrl+V copy and paste"],
    ],
    "Review": [["a", "Accept or approve"], ["b", "Send back"], ["s", "Set aside"], ["m", "Write a note"]],
  }),
  "View": [...keysOf(VIEWS), ["z", "Unfold everything, or fold again"], ["Esc", "Close, or cancel"]],
  "Show or hide": [...document.querySelectorAll(".menu [data-option]")].map(({ dataset, firstChild }) => [dataset.key, firstChild.data]),
};

for (const [title, keys] of Object.entries(SECTIONS)) {
  const rows = keys.flatMap(([caps, meaning]) => [
    element("dt", {}, ...caps.split(" ").flatMap((cap) => [keyCap(cap), " "])),
    element("dd", {}, meaning),
  ]);
  byId("help").append(element("h2", {}, title), element("dl", {}, ...rows));
}
