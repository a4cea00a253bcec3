// While a job is under way, keeps the parts of the page marked data-live up to date.
// Everything else stays in place, so a button never moves from under the pointer.

const PAUSE_MS = 1000;

async function refresh() {
  const response = await fetch(location.href);
  if (response.redirected) return location.reload(); // the login has ended
  if (!response.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const state = (page) => page.querySelector("[data-live-state]")?.dataset.liveState;
  if (state(fresh) !== state(document)) return location.reload();
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (!part.isEqualNode(next)) part.replaceWith(next);
  }
}

while (true) {
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  // The server may be restarting: the next turn tries again.
  if (!document.hidden) await refresh().catch(() => {});
}
