// Small behaviours that any page asks for with a data attribute.

import "./forms/sending.js";
import { fetchPage } from "./dom.js";

function switchTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  document.cookie = `theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
}

// <form data-refresh="#part">: each change fetches that part of the page again.
async function refresh(form) {
  const url = `?${new URLSearchParams(new FormData(form))}`;
  history.replaceState(history.state, "", url);
  const page = await fetchPage(url);
  if (location.search !== url) return;
  const part = page.querySelector(form.dataset.refresh);
  if (!part) return location.reload(); // the old part would be untrue, and the whole page tells what is in the way
  document.querySelector(form.dataset.refresh).replaceWith(part);
  part.querySelectorAll("[data-job]").forEach(follow);
}

// <div data-job="URL"> with a <progress> and a status line: reloads the page when the job ends.
async function follow(element) {
  if (!element.isConnected) return;
  const status = element.querySelector("[role=status]");
  try {
    const response = await fetch(element.dataset.job, { headers: { Accept: "application/json" } });
    const job = response.redirected ? {} : await response.json();
    if (!job.active) return location.reload();
    status.textContent = job.step || "Waiting to start";
    if (job.share === null) element.querySelector("progress").removeAttribute("value");
    else element.querySelector("progress").value = job.share;
  } catch {
    status.textContent = "The server does not answer. Trying again…";
  }
  setTimeout(follow, 300, element);
}

// An item that is hidden would drop the focus.
function closeMenu(menu) {
  if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
  menu.open = false;
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-switch-theme]")) switchTheme();
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(target) || target.closest(".menu-items :is(a, button)")) closeMenu(menu);
  }
});

// Before the page's own use of the key, such as discarding an edit.
addEventListener("keydown", (event) => {
  const menu = event.key === "Escape" && document.querySelector(".menu[open]");
  if (!menu) return;
  event.stopPropagation();
  closeMenu(menu);
}, { capture: true });

// <textarea data-enter-submits>: Shift+Enter starts a new line.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  const field = document.activeElement; // which may have taken the focus on this very key
  if (!field.matches("[data-enter-submits]")) return;
  event.preventDefault();
  field.form.requestSubmit();
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-refresh]")) refresh(target.form);
  if (target.matches("[data-submit]")) target.form.requestSubmit();
});

// After Back, a filter would show the choice that led away, above a list that does not have it.
addEventListener("pageshow", () => document.querySelectorAll("form:not([method=post]):has([data-submit])").forEach((form) => form.reset()));

document.querySelectorAll("[data-job]").forEach(follow);
