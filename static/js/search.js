// The query field, and the counts beside the matches.

const query = document.querySelector(".query textarea");
if (query) {
  const [before, mistake] = document.querySelectorAll(".place > *");
  if (mistake) {
    const start = before.textContent.length;
    query.setSelectionRange(start, start + mistake.textContent.length);
  }
  // If this fails, the first search brings the index up to date itself.
  if (query.form.dataset.prepare) fetch(query.form.dataset.prepare).catch(() => {});
}

// The counts are fetched again in place, so their downloads and the pager must follow the URL.
document.querySelector(".counts form")?.addEventListener("change", ({ currentTarget }) => {
  const chosen = new URLSearchParams(new FormData(currentTarget));
  for (const link of document.querySelectorAll(".counts .menu a, .pager a")) {
    const after = new URLSearchParams(link.search).get("after");
    link.search = after ? `${chosen}&after=${after}` : chosen;
  }
});
