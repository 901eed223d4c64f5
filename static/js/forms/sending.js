// Sends every form that posts, and leaves the page only once the server has carried it out. So nothing
// that was typed is lost to an ended login, a refusal or a broken connection.
//
// Each request has a key, by which treebrowser/ui/submissions.py carries it out once however often it arrives.
//
// <form data-upload>      shows how much has been sent
// <form data-repeatable>  may be sent again after Back, as that changes nothing
// <form data-last-visit>  is on a page that is gone afterwards, so Back skips it
// <form data-native>      is left to the browser
//
// A page that shows the result itself cancels the form's event "sent".

import "./clicks.js";
import { element, parsePage } from "../dom.js";
import { forgetDraft, hasFields, restoreDrafts } from "./drafts.js";
import { clearNotice, showNotice } from "./notice.js";
import { reveal } from "./revealing.js";
import { csrfToken } from "./token.js";
import { randomKey, recall, remember } from "./visit.js";

const NO_ANSWER = "The server did not answer. Send the form again: it will not be carried out twice.";
const TOO_LARGE = "This is more than the server takes at one time.";

let keys = new WeakMap(); // of the forms that have been sent since the page was shown

// After Back, a lone button such as Next is pressed anew. The same entries in a form are the same request.
function newKey(form) {
  if (!hasFields(form) || form.matches("[data-repeatable]")) return randomKey();
  return recall("key") ?? remember("key", randomKey());
}

function post(form, submitter, body) {
  const request = new XMLHttpRequest(); // fetch cannot tell how much has been sent
  const progress = element("progress", { ariaLabel: "Upload" });
  if (form.matches("[data-upload]")) form.append(progress);
  request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
  request.open("POST", submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "");
  request.setRequestHeader("Accept", "text/html");
  request.setRequestHeader("Form-Key", keys.get(form));
  request.send(body);
  return new Promise((resolve) => (request.onloadend = () => resolve(request))).finally(() => progress.remove());
}

async function send(form, submitter) {
  const isFirst = !keys.has(form);
  if (isFirst) keys.set(form, newKey(form));
  const body = new FormData(form, submitter);
  form.ariaBusy = "true";
  clearNotice();
  let answer = await post(form, submitter, body);
  while (answer.status === 503 && answer.getResponseHeader("Retry-After")) {
    showNotice(reasonIn(answer));
    await new Promise((resolve) => setTimeout(resolve, 1000 * answer.getResponseHeader("Retry-After")));
    answer = await post(form, submitter, body);
  }
  clearNotice();
  form.ariaBusy = null;
  if (hasType(answer, "application/json")) follow(form, JSON.parse(answer.responseText), isFirst);
  else if (answer.status === 200) showPage(pageIn(answer));
  else showNotice(reasonIn(answer));
}

function follow(form, { outcome, url }, isFirst) {
  if (outcome === "logged-out") {
    const link = { href: url, target: "_blank", textContent: "Log in in a new tab" };
    return showNotice("Your login has ended. Log in, come back here and send the form again.", link);
  }
  if (outcome === "repeated" && isFirst) {
    keys.set(form, remember("key", randomKey()));
    const link = { href: url, textContent: "See the result" };
    return showNotice("You have sent this already, and it was carried out. Sending it once more repeats it.", link);
  }
  if (outcome !== "refused" && !form.dispatchEvent(new Event("sent", { bubbles: true, cancelable: true }))) return;
  const target = new URL(url, location);
  const goTo = outcome !== "refused" && form.matches("[data-last-visit]") ? "replace" : "assign";
  if (target.pathname + target.search !== location.pathname + location.search) return location[goTo](target);
  if (outcome !== "refused") {
    forgetDraft(form);
    remember("key", null);
  }
  scrollTo(0, 0); // where the message will be
  location.reload();
}

// The form again, with its mistakes. The files that were chosen stay chosen.
function showPage(page) {
  for (const { id, files } of document.querySelectorAll("[type=file][id]")) {
    Object.assign(page.getElementById(id) ?? {}, { files });
  }
  document.querySelector("main").replaceWith(page.querySelector("main"));
  restoreDrafts();
  const mistakes = document.querySelectorAll("main :is([aria-invalid=true], .errorlist, [role=alert])");
  mistakes.forEach(reveal);
  mistakes[0]?.scrollIntoView({ block: "center" });
  document.querySelector("main [aria-invalid=true]")?.focus();
}

const hasType = (answer, type) => answer.getResponseHeader("Content-Type")?.startsWith(type);
const pageIn = (answer) => parsePage(answer.responseText);

function reasonIn(answer) {
  if (answer.status === 413) return TOO_LARGE;
  if (hasType(answer, "text/plain")) return answer.responseText;
  const parts = pageIn(answer).querySelectorAll("main :is(h1, p)");
  return [...parts].map((part) => part.textContent + (part.matches("h1") ? "." : "")).join(" ") || NO_ANSWER;
}

// On the window, so that a page's own script can take a form over first.
addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || !form.matches("[method=post]")) return;
  if (csrfToken()) form.elements.csrfmiddlewaretoken.value = csrfToken();
  if (form.matches("[data-native]")) return;
  event.preventDefault();
  if (!form.ariaBusy) send(form, event.submitter);
});

addEventListener("pageshow", ({ persisted }) => persisted && (keys = new WeakMap()));
