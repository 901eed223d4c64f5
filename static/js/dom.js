// Elements are built from text. Only the server makes markup.

export const byId = (id) => document.getElementById(id);

export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const keyCap = (key) => element("kbd", {}, key);

export const button = (label, onclick, key) =>
  element("button", { type: "button", className: "button small", onclick }, label, key && keyCap(key));

// Two frames, since the first is drawn after its callbacks, by threads that need the same cores.
export const onceOnScreen = (work) => requestAnimationFrame(() => requestAnimationFrame(work));

export const parsePage = (html) => new DOMParser().parseFromString(html, "text/html");

// An empty page if there is no answer.
export const fetchPage = async (url) => parsePage(await fetch(url).then((response) => response.text()).catch(() => ""));
