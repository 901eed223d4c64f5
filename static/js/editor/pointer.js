// Clicking and dragging in the picture.

import { dropUnder, legalParents, proposeParents } from "./attaching.js";
import { run } from "./commands.js";
import { reveal } from "./focus.js";
import { toggle } from "./moving.js";
import { fold } from "./options.js";
import * as picker from "./picker.js";
import { inPicture, light, lightTargets, shapeOf, stage } from "./stage.js";
import { editable, facts, idsOf, select, selection } from "./store.js";
import { udValues } from "./ud.js";
import { view } from "./view.js";

const DRAG_AFTER_PX = 5;
const SNAP_PX = 28;
const SCROLL_EDGE_PX = 40;
const SCROLL_PX_PER_MS = 0.8;
const OPEN_AFTER_MS = 500;
const EDITED_BY_A_CLICK = ["symbol", "label", "lemma", "morph", "upos", "secondary"]; // each part is named after its command

let press = null;
let onlySelected = null; // the node, if that is all that the last click did

// A fold stands for its phrase. One beside open sisters, or outside all phrases, stands for its word next to them.
function nodeIn({ node, part, of, first, last }) {
  if (part !== "folded" || (of && !facts(of)?.children.some(shapeOf))) return node ?? of;
  return first === idsOf("word")[0] ? last : first;
}

export function clickNode(shape, event) {
  const { node, part } = shape;
  const id = nodeIn(shape);
  onlySelected = null;
  if (picker.isOpen() && picker.chooseNode(id)) return;
  picker.close();
  if (!facts(id)) return;
  if (event.shiftKey || event.ctrlKey || event.metaKey) return toggle(id);
  if (part === "folded" && view().has("fold", id)) return fold(id);
  // A phrase's oval is its category, so the first click only selects it.
  const again = node && facts(id).kind === "phrase" && selection.length === 1 && selection[0] === id;
  select([id], { reveal: false });
  if (again) run("symbol");
  else if (part === "arc" && udValues(id).length) run("udRelation");
  else if (EDITED_BY_A_CLICK.includes(part)) run(part);
  else onlySelected = id;
}

function startDrag() {
  stage.classList.add("dragging");
  if (!selection.includes(press.id)) select([press.id], { reveal: false });
  press.targets = legalParents(selection);
  press.proposed = proposeParents(selection);
  press.tether = document.createElementNS("http://www.w3.org/2000/svg", "path");
  press.tether.classList.add("tether");
  lightTargets(press.targets);
  keepDragging(press, performance.now());
}

function centre(id) {
  const { x, y, width, height } = shapeOf(id).getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

// Frame by frame, so that it goes on while the pointer is still.
function keepDragging(own, since) {
  requestAnimationFrame((now) => {
    if (press !== own) return;
    scrollAtEdge(Math.max(0, now - since) * SCROLL_PX_PER_MS);
    openFoldAtRest(now);
    aim();
    keepDragging(own, now);
  });
}

function scrollAtEdge(step) {
  const frame = stage.getBoundingClientRect();
  const push = (at, start, end) => (at < start + SCROLL_EDGE_PX ? -step : at > end - SCROLL_EDGE_PX ? step : 0);
  stage.scrollBy(push(press.at.x, frame.left, frame.right), push(press.at.y, frame.top, frame.bottom));
}

// The new parent may be in a fold. Resting on a fold opens it, and so does resting at the side where it is.
function openFoldAtRest(now) {
  const { x, y } = press.at;
  const frame = stage.getBoundingClientRect();
  const folds = [...stage.querySelectorAll("[data-part=folded]")];
  const atSide = x < frame.left + SCROLL_EDGE_PX ? folds[0] : x > frame.right - SCROLL_EDGE_PX ? folds.at(-1) : null;
  const under = folds.find((fold) => fold === document.elementFromPoint(x, y)) ?? atSide;
  if (under !== press.rest?.on) press.rest = { on: under, since: now };
  if (!under || now - press.rest.since < OPEN_AFTER_MS) return;
  press.rest.since = now;
  reveal(nodeIn(under.dataset), { opened: true });
}

function aim() {
  const { at, tether } = press;
  if (!shapeOf(press.id)) return;
  if (!tether.isConnected) stage.firstElementChild.append(tether);
  const distance = (id) => Math.hypot(centre(id).x - at.x, centre(id).y - at.y);
  press.aimed = press.targets.filter((id) => shapeOf(id) && distance(id) < SNAP_PX).sort((a, b) => distance(a) - distance(b))[0];
  light("aimed", [press.aimed]);
  const [from, to] = [centre(press.id), at].map((point) => inPicture(point.x, point.y));
  tether.setAttribute("d", `M${from.x} ${from.y}L${to.x} ${to.y}`);
}

function endPress() {
  if (press?.tether) {
    press.tether.remove();
    stage.classList.remove("dragging");
    lightTargets([]);
  }
  press = null;
}

stage.addEventListener("pointerdown", (event) => {
  const { dataset } = event.target;
  const onScrollbar = event.target === stage && (event.offsetX >= stage.clientWidth || event.offsetY >= stage.clientHeight);
  if (event.button !== 0 || onScrollbar) return;
  press = { x: event.clientX, y: event.clientY, shape: { ...dataset }, id: nodeIn(dataset) };
  stage.setPointerCapture(event.pointerId);
});

// The second click of a double click must not answer or take back what the first one did.
stage.addEventListener("mousedown", ({ detail }) => press && (press.isSecond = detail > 1 && onlySelected !== press.id));

stage.addEventListener("pointermove", (event) => {
  if (!press) return;
  press.moved ||= Math.hypot(event.clientX - press.x, event.clientY - press.y) > DRAG_AFTER_PX;
  if (!press.moved) return;
  if (!editable || picker.isOpen() || !shapeOf(press.id)) return stage.scrollBy(-event.movementX, -event.movementY);
  press.at = { x: event.clientX, y: event.clientY };
  if (!press.tether) startDrag();
  aim();
});

stage.addEventListener("pointerup", (event) => {
  if (!press) return;
  const { moved, shape, tether, aimed, id, isSecond, proposed } = press;
  // A drop on a phrase that is not lit goes to the server too, which says why it cannot be.
  const under = tether && document.elementFromPoint(event.clientX, event.clientY)?.dataset.node;
  const parent = aimed ?? (under !== id && under !== facts(id)?.parent && facts(under)?.kind === "phrase" && under);
  endPress();
  if (parent) dropUnder(selection, parent, proposed);
  else if (!moved && !isSecond) clickNode(shape, event);
});

stage.addEventListener("pointercancel", endPress);
document.addEventListener("keydown", ({ key }) => key === "Escape" && endPress());
