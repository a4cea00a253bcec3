// Keeps the choice of recipes to compare within its limits, and from one page of a search to the
// next. Without this the server explains the limits, and a choice is of one page.

const FEWEST = 2, MOST = 4;
const STORED = "niban.compare";

const form = document.querySelector(".chooser");
const boxes = () => [...form.querySelectorAll("input[name=r]")];
const chosen = () => boxes().filter((box) => box.checked || box.type === "hidden");

function update() {
  const count = chosen().length;
  for (const box of boxes()) box.disabled = box.type === "checkbox" && !box.checked && count >= MOST;
  form.querySelector(".compare-bar .primary").disabled = count < FEWEST;
  form.querySelector(".compare-bar output").value = `${count} / ${MOST}`;
}

function remember() {
  if (!form.dataset.search) return;
  const ticks = chosen().map((box) => box.value);
  sessionStorage.setItem(STORED, JSON.stringify({ search: form.dataset.search, ticks }));
}

function forgetOtherPages() {
  for (const box of form.querySelectorAll("input[name=r][hidden]")) box.remove();
}

// A recipe that was ticked on another page gets a box that nobody sees.
function restore() {
  if (!form.dataset.search) return;
  const stored = JSON.parse(sessionStorage.getItem(STORED));
  const ticks = new Set(stored?.search === form.dataset.search ? stored.ticks : []);
  forgetOtherPages();
  for (const box of boxes()) box.checked = ticks.delete(box.value);
  const unseen = (value) =>
    Object.assign(document.createElement("input"), { type: "checkbox", name: "r", value, checked: true, hidden: true });
  form.prepend(...[...ticks].map(unseen));
}

if (form) {
  form.addEventListener("change", () => { update(); remember(); });
  form.addEventListener("reset", () => setTimeout(() => { forgetOtherPages(); update(); remember(); }));
  window.addEventListener("pageshow", () => { restore(); update(); });
}
