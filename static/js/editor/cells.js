// The values in the table of tokens: reading, setting, copying and pasting them. A cell is {id, column}.

import { alertUser } from "./alerts.js";
import { fits } from "./morphology.js";
import { edit, waiting } from "./outbox.js";
import { ask } from "./picker.js";
import { NO_VALUE, allows } from "./scheme.js";
import { facts, wordAfter } from "./store.js";

const FORM = { title: "Form", op: "set-form", fact: "form" };
const LEMMA = { title: "Lemma", op: "set-lemma", fact: "lemma", empty: NO_VALUE };
export const TAG = { title: "Tag", op: "set-pos", fact: "symbol" };
export const MORPHOLOGY = { title: "Morphology", op: "set-morph", fact: "morph", empty: NO_VALUE };
export const COLUMNS = [FORM, LEMMA, TAG, MORPHOLOGY];

export const waitingEdits = () => waiting().flatMap(({ edits }) => edits ?? []);

// As it will be after these edits. Typing goes on while earlier cells are being saved.
export const valueOf = ({ id, column }, edits = waitingEdits()) =>
  edits.findLast(({ op, node }) => op === column.op && node === id)?.value ?? (facts(id)[column.fact] || NO_VALUE);

export function isInScheme(cell, edits) {
  if (cell.column === TAG) return allows("tags", valueOf(cell, edits));
  return cell.column !== MORPHOLOGY || fits(valueOf({ ...cell, column: TAG }, edits), valueOf(cell, edits));
}

const editOf = ({ id, column, value }) => ({ op: column.op, node: id, value });

// A form or a tag cannot be emptied, and stays.
const changing = (entries) =>
  entries.map((entry) => ({ ...entry, value: entry.value.trim() || entry.column.empty }))
    .filter((entry) => facts(entry.id) && entry.value && entry.value !== valueOf(entry));

// An entry is a cell with its new `value`. All of them are one action.
export function set(entries) {
  const edits = changing(entries).map(editOf);
  if (edits.length) edit(...edits);
}

// For values that no picker has seen.
export function setChecked(entries, from) {
  const after = [...waitingEdits(), ...changing(entries).map(editOf)];
  const unusual = [...new Set(changing(entries).filter((entry) => !isInScheme(entry, after)).map(({ value }) => value))];
  if (!unusual.length) return set(entries);
  const options = [{ label: "Save anyway", warning: "The scheme does not allow these values here." }];
  ask({ title: "Not in the scheme", hint: unusual.join(", "), options, from }, () => set(entries));
}

// Lines with tabs, as spreadsheets copy them, from the first of these words on. A single value fills them all.
export function paste(text, ids, column, from) {
  const lines = text.replace(/[\r\n]+$/, "").split(/\r\n?|\n/).map((line) => line.split("\t"));
  const rows = lines.length === 1 ? ids.map((id) => [id, lines[0]]) : lines.map((line, index) => [wordAfter(ids[0], index), line]);
  const entries = rows.flatMap(([id, line]) => line.map((value, index) => ({ id, column: COLUMNS[COLUMNS.indexOf(column) + index], value })));
  if (entries.every((entry) => entry.id && entry.column)) setChecked(entries, from);
  else alertUser("warning", "Nothing was pasted: the clipboard has more rows or columns than the table has from this cell on.");
}
