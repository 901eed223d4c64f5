// Asks for one value.
//
// An option is {value, label, hint}. It may also have a `badge`, the `node` that it stands for, a `link` to the
// guidelines, a `warning` that makes it take a second Enter, and a `proposal`: labels, and their `wording`.

import { byId, element, keyCap } from "../dom.js";
import { reveal } from "./focus.js";
import { closeQuestion } from "../questions.js";
import { light, lightTargets, stage } from "./stage.js";
import { announce } from "./store.js";

const dialog = byId("picker");
const input = dialog.querySelector("input");
const cancelButton = dialog.querySelector("button");
const list = dialog.querySelector("ul");
const warning = byId("picker-warning");
const guidelines = byId("picker-guidelines");

let question = null;
let shown = [];
let active = 0;

export const isOpen = () => question !== null;

// `then` gets the chosen value, which is the text typed if there are no options. Its second argument has the `event`
// that chose it, the `proposal` if the user has seen and not `declined` it, and whether it was `pointed` at in the tree.
//
// ranking     the promise of the options in a better order; rows wait for it, so that none moves under the fingers
// proposes    the ranking brings proposals, so no row can be chosen ahead of it
// fallback    the option that Enter takes while no row shows
// numbered    digits take rows
// others      gives further options for a typed text that is no option's label
// controls    an `element` above the rows, and `takeKey`, which says whether it had a use for a key
// from        where the focus returns to; Tab then chooses too, as in a spreadsheet
export function ask({ title, hint = "", text = "", options = [], ranking, ...settings }, then) {
  const asked = (question = { ...settings, options, then, isFinal: !ranking });
  closeQuestion();
  dialog.querySelector("h2").textContent = title;
  dialog.querySelector(".hint").textContent = hint;
  byId("picker-controls").replaceChildren(settings.controls?.element ?? "");
  dialog.hidden = false;
  byId("panel").inert = true;
  input.placeholder = options.length ? "Type to filter" : "";
  stage.scrollIntoView(); // on a phone, it may be out of sight
  lightTargets(options.map((option) => option.node).filter(Boolean));
  fill(text);
  ranking?.then((ranked) => question === asked && !asked.isFinal && settle(ranked));
  return asked;
}

// Replaces what is typed.
export function fill(text) {
  input.value = text;
  input.focus();
  input.select();
  filter();
}

function settle(ranked) {
  const { options, ahead, numbered } = question;
  const place = ({ value }) => options.findIndex((option) => option.value === value);
  const isInUse = !numbered && shown.length > 0;
  const order = isInUse ? ranked?.toSorted((a, b) => place(a) - place(b)) : ranked;
  Object.assign(question, { options: order ?? options, isFinal: true, ahead: null });
  filter(isInUse ? active : 0);
  // A row chosen ahead was meant among the ranked ones.
  if (ranked && ahead && isChoice(ahead.key)) choose(ahead);
}

// Returns where the focus belongs.
function hide() {
  const from = (document.activeElement !== stage && question.from) || stage;
  question = null;
  dialog.hidden = true;
  byId("panel").inert = false;
  lightTargets([]);
  return from;
}

export const close = () => isOpen() && hide().focus();

// Going through the rows may have scrolled the selection out of view.
export function cancel() {
  close();
  announce("reveal");
}

// Closes this picker, if it is still open and nothing is typed in it.
export function withdraw(asked) {
  const isUntouched = question === asked && !input.value;
  if (isUntouched) close();
  return isUntouched;
}

// For a click in the tree.
export function chooseNode(id) {
  const option = question.options.find((option) => option.node === id);
  if (option) answer(option.value, { pointed: true });
  return Boolean(option);
}

function answer(value, how) {
  const { then } = question;
  const from = hide();
  then(value, how); // first, so that the server works while the focus makes the browser lay out the page
  if (!isOpen()) from.focus();
}

function take(option, event) {
  if (option.warning && (question.warned !== option || event.key === "Tab")) return warn(option);
  const declined = event.shiftKey && event.key !== "Tab" && !/^\d$/.test(event.key); // some layouts need Shift for a digit
  answer(option.value, { event, declined, proposal: declined ? undefined : option.proposal });
}

function warn(option) {
  activate(shown.indexOf(option));
  question.warned = option;
  warning.textContent = `${option.warning} Press Enter again to save it anyway.`;
  input.focus();
}

// Lower is better; -1 is no match.
function closeness(option, typed) {
  const label = option.label.toLowerCase();
  const words = `${label} ${option.hint ?? ""}`.toLowerCase().split(/[\s“”,:]+/);
  const tests = [label === typed, label.startsWith(typed), label.includes(typed), typed.length > 2 && words.some((word) => word.startsWith(typed))];
  return tests.indexOf(true);
}

function matching(typed) {
  const { options, isFinal, numbered, others } = question;
  const ranked = options.map((option) => [closeness(option, typed.toLowerCase()), option]).filter(([rank]) => rank >= 0);
  const found = ranked.sort(([a], [b]) => a - b).map(([, option]) => option);
  const exact = found.filter((option) => closeness(option, typed.toLowerCase()) === 0);
  if (!isFinal) return numbered ? exact.slice(0, 1) : typed ? found : [];
  return others && !exact.length ? [...found, ...others(typed)] : found;
}

function filter(first = 0) {
  shown = matching(input.value.trim());
  list.replaceChildren(...shown.map(row));
  list.hidden = !shown.length;
  dialog.ariaBusy = !question.isFinal;
  input.ariaExpanded = shown.length > 0;
  activate(first);
}

const openGuidelines = ({ link }) => link && open(link, "_blank", "noopener");

function row(option, index) {
  const properties = { id: `option-${index}`, role: "option", className: option.warning ? "unusual" : "" };
  // An option cannot hold a real link. The one under the list is for the keyboard.
  const link = option.link && element("span", { className: "link", title: `Guidelines on ${option.label}`, ariaHidden: true }, "↗");
  const item = element("li", properties, question.numbered && keyCap(index < 9 && !option.isTyped ? `${index + 1}` : ""),
    element("strong", {}, option.label), element("span", { className: "hint" }, option.hint),
    option.badge && element("span", { className: "badge good" }, option.badge), link,
    option.proposal && element("span", { className: "proposal" }, ...option.proposal.wording()));
  item.onclick = (event) => (event.target === link ? openGuidelines(option) : take(option, event));
  item.onpointermove = ({ movementX, movementY }) => index !== active && (movementX || movementY) && activate(index);
  return item;
}

function activate(index) {
  active = Math.max(0, Math.min(index, shown.length - 1));
  [...list.children].forEach((item, number) => (item.ariaSelected = number === active));
  input.removeAttribute("aria-activedescendant");
  question.warned = null;
  warning.textContent = "";
  guidelines.hidden = !shown[active]?.link;
  if (!shown.length) return;
  const { node, link = "", label } = shown[active];
  Object.assign(guidelines.querySelector("a"), { href: link, textContent: `Guidelines on ${label}` });
  input.setAttribute("aria-activedescendant", `option-${active}`);
  list.children[active].scrollIntoView({ block: "nearest" });
  light("aimed", [node]);
  reveal(node);
}

// A digit takes a row, unless it goes on spelling a value such as OA2.
function takesRow(key) {
  if (!question.numbered || !/^[1-9]$/.test(key)) return false;
  const spelled = (input.value + key).toLowerCase();
  if (input.value && question.options.some(({ label }) => label.toLowerCase().startsWith(spelled))) return false;
  return !question.isFinal || (Boolean(shown[key - 1]) && !shown[key - 1].isTyped);
}

const takesActive = (key) => key === "Enter" || (key === "Tab" && Boolean(question.from));
const isChoice = (key) => takesActive(key) || takesRow(key);

function choose(event) {
  const { isFinal, proposes, fallback, options, others } = question;
  const option = shown[takesActive(event.key) ? active : event.key - 1];
  if (option?.warning && !takesActive(event.key)) warn(option);
  else if (option) take(option, event);
  else if (!isFinal && fallback && !input.value && event.key === "Enter") take(fallback, event);
  else if (!isFinal && !proposes) question.ahead = event;
  else if (!options.length && !others) answer(input.value.trim(), { event });
}

// An open picker gets every key, wherever the focus has gone.
export function takeKey(event) {
  const { key, target } = event;
  const isOnControl = target === cancelButton || guidelines.contains(target);
  const worksAControl = (key === "Tab" && !question.from) || key === "Shift" || (isOnControl && ["Enter", " "].includes(key));
  if (worksAControl || event.isComposing) return;
  input.focus();
  if (active === 0 && question.controls?.takeKey(key, input)) return event.preventDefault();
  const chooses = isChoice(key);
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (chooses || step || key === "F1" || question.ahead) event.preventDefault();
  if (step && !question.isFinal && !shown.length) settle(); // without waiting for the ranking
  else if (step) activate(active + step);
  else if (key === "F1") openGuidelines(shown[active] ?? {});
  else if (chooses && !event.repeat && !question.ahead) choose(event);
}

input.addEventListener("input", () => filter());
cancelButton.addEventListener("click", cancel);
