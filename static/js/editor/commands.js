// Every command with its key. The keyboard, the panel's buttons and the help all read this table.

import { group, reattach } from "./attaching.js";
import { BOUNDARY_EDITS } from "./boundaries.js";
import * as editing from "./editing.js";
import * as moving from "./moving.js";
import { byId } from "../dom.js";
import { fold } from "./options.js";
import { redo, undo } from "./outbox.js";
import * as picker from "./picker.js";
import { fit, zoomBy } from "./stage.js";
import { current, editable, facts } from "./store.js";
import * as table from "./table.js";
import { UD_EDITS } from "./ud.js";

// `on` is the kind of node that must be selected. A command that `zooms` may be repeated, and leaves a picker open.
export const EDITS = {
  symbol: { key: "t", title: "Tag or category", on: "node", run: editing.setSymbol },
  label: { key: "l", title: "Label", on: "node", run: editing.setLabel },
  reattach: { key: "r", title: "Reattach", on: "node", run: reattach },
  group: { key: "g", title: "New phrase", on: "node", run: group },
  remove: { key: "x", title: "Remove", on: "node", run: editing.remove },
  root: { key: "o", title: "Make root", on: "node", run: editing.makeRoot },
  head: { key: "h", title: "Manual head", on: "phrase", run: editing.setHead },
  roots: { key: "O", title: "Allow several roots, or not", run: editing.toggleRoots },
  secondary: { key: "e", title: "Secondary edges", on: "node", run: editing.secondaryEdges },
  form: { key: "w", title: "Form", on: "word", run: editing.setForm },
  lemma: { key: "L", title: "Lemma", on: "word", run: editing.setLemma },
  morph: { key: "M", title: "Morphology", on: "word", run: editing.setMorph },
  split: { key: "d", title: "Split word", on: "word", run: editing.split },
  merge: { key: "j", title: "Merge with next", on: "word", run: editing.merge },
  insertAfter: { key: "i", title: "Insert after", on: "word", run: editing.insertAfter },
  insertBefore: { key: "I", title: "Insert before", on: "word", run: editing.insertBefore },
  ...BOUNDARY_EDITS,
  ...UD_EDITS,
  undo: { key: "u", title: "Undo (also Ctrl+Z)", run: undo },
  redo: { key: "y", title: "Redo (also Ctrl+Y)", run: redo },
};

export const VIEWS = {
  failure: { key: "F", title: "Go to the next failure here", run: moving.toFailure },
  unsure: { key: "N", title: "Go to the next node that the parser is unsure of", run: moving.toUnsure },
  fold: { key: "f", title: "Fold", on: "phrase", run: fold },
  table: { key: "W", title: "Table of tokens", run: table.toggle },
  zoomIn: { key: "+", title: "Zoom in", run: () => zoomBy(1.2), zooms: true },
  zoomOut: { key: "-", title: "Zoom out", run: () => zoomBy(1 / 1.2), zooms: true },
  fit: { key: "0", title: "Fit", run: fit, zooms: true },
  help: { key: "?", title: "These keys", run: () => (byId("help").hidden = !byId("help").hidden) },
};

export const COMMANDS = { ...(editable && EDITS), ...VIEWS };

export function applies(name) {
  const command = COMMANDS[name];
  return Boolean(command) && (!command.on || (Boolean(current()) && ["node", facts(current()).kind].includes(command.on)));
}

export function run(name) {
  const command = COMMANDS[name];
  if (!command) return;
  if (!command.zooms) picker.close();
  if (applies(name)) command.run(current());
  else if (name in EDITS) editing.askToSelect(command);
}
