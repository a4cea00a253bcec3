// A double click sends a form once.

// The request may be stopped, or fail, and leave this page where it is.
const PATIENCE_MS = 5000;
let sentAt = -Infinity;

document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
  if (performance.now() - sentAt < PATIENCE_MS) event.preventDefault();
  else sentAt = performance.now();
});

addEventListener("pageshow", () => (sentAt = -Infinity));
