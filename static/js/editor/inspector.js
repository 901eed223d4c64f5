// The selected node's values and commands, in the side panel.

import { COMMANDS, applies, run } from "./commands.js";
import { button, byId, element, keyCap } from "../dom.js";
import { NO_VALUE, optionFor } from "./scheme.js";
import { current, facts, on, select, selection } from "./store.js";
import { udReason, udValues } from "./ud.js";

const FOR_ONE = ["reattach", "group", "remove", "root", "head", "secondary", "split", "merge", "insertAfter", "fold"];
const FOR_A_WORD = [...FOR_ONE, "splitSentence", "joinSentence"];
const FOR_SEVERAL = ["symbol", "label", "group", "reattach", "remove"];

function row(name, value, hint, key, onclick) {
  return element("button", { type: "button", onclick, disabled: !onclick },
    element("span", { className: "name" }, name), element("strong", {}, value),
    element("span", { className: "hint", title: hint ?? "" }, hint), key && keyCap(key));
}

const valueRow = (name, command, value, hint) =>
  row(name, value, hint, COMMANDS[command]?.key, applies(command) ? () => run(command) : null);

function valuesOf(node) {
  const isWord = node.kind === "word";
  const rows = [
    valueRow(isWord ? "Tag" : "Category", "symbol", node.symbol, optionFor(isWord ? "tags" : "categories", node.symbol).hint),
    valueRow("Label", "label", node.label, optionFor("labels", node.label).hint),
  ];
  rows.push(...udValues(current()).map((value) => valueRow(...value)));
  if (udReason(current())) rows.push(element("p", { className: "hint" }, udReason(current())));
  if (isWord) rows.push(valueRow("Form", "form", node.form), valueRow("Lemma", "lemma", node.lemma ?? NO_VALUE), valueRow("Morphology", "morph", node.morph));
  for (const [parent, label] of node.secondary ?? []) rows.push(valueRow("Secondary", "secondary", label, `from ${facts(parent)?.name ?? parent}`));
  return rows;
}

const childrenOf = ({ children = [] }) =>
  children.slice(0, 9).map((id, index) => row(`Child ${index + 1}`, facts(id).label, facts(id).name, null, () => select([id])));

const table = (rows) => element("div", { className: "values" }, ...rows);

const commandsOf = (names) =>
  element("div", { className: "row commands" },
    ...names.filter(applies).map((name) => button(COMMANDS[name].title, () => run(name), COMMANDS[name].key)));

function contents() {
  const node = facts(current());
  if (!node) return [element("p", { className: "muted" }, "Click a word or a phrase, or press an arrow key. Drag a node onto a phrase to reattach it.")];
  if (selection.length > 1) return [element("h2", {}, `${selection.length} nodes`), commandsOf(FOR_SEVERAL)];
  const heading = element("h2", {}, element("span", { title: node.name }, node.name), element("span", { className: "node-id" }, current()));
  const reason = node.reason ? [element("p", { className: "hint" }, node.reason)] : [];
  return [heading, table(valuesOf(node)), commandsOf(node.kind === "word" ? FOR_A_WORD : FOR_ONE), ...reason, table(childrenOf(node))];
}

on("selection", () => {
  const panel = byId("inspector");
  if (panel.contains(document.activeElement)) byId("stage").focus();
  panel.replaceChildren(...contents());
  byId("panel").classList.toggle("nothing-selected", !current());
  const node = facts(current());
  byId("announcer").textContent = node ? `${node.name}, ${node.symbol}, ${node.label}` : "";
});
