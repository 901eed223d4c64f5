// What a picture is drawn for: the options in a cookie, the page's query, and the focus with the canvas's size.

import { byId } from "../dom.js";

export const view = () => new URLSearchParams(location.search);

export function changeView(change) {
  const query = view();
  change(query);
  if (`${query}` === `${view()}`) return;
  history.replaceState(history.state, "", query.size ? `?${query}` : location.pathname);
}

// The server keeps `nodes` in the picture, and fills the rest of it around `centre`.
export const focus = { nodes: [], centre: null };

// It is measured when it changes, since measuring makes the browser lay out the page at once.
export const canvas = { width: 0, height: 0 };

// Returns whether it has changed.
export function measureCanvas() {
  const [before, { width, height }] = [{ ...canvas }, byId("stage").getBoundingClientRect()];
  Object.assign(canvas, { width: Math.floor(width), height: Math.floor(height) });
  return canvas.width !== before.width || canvas.height !== before.height;
}

export function pictureQuery() {
  const query = new URLSearchParams([...view(), ...Object.entries(canvas), ...focus.nodes.map((id) => ["focus", id])]);
  if (focus.centre) query.set("centre", focus.centre);
  return `?${query}`;
}

// The cookie has the options of display.py that the user has set, as in "lemmas.no-arcs".
export function setOption(name, isOn) {
  changeView((query) => query.delete("show", name));
  const all = document.cookie.match(/(?:^|; )display=([^;]+)/)?.[1].split(".") ?? [];
  const others = all.filter((entry) => ![name, `no-${name}`].includes(entry));
  document.cookie = `display=${[...others, isOn ? name : `no-${name}`].join(".")}; path=/; max-age=31536000; samesite=lax`;
}
