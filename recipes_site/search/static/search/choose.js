// Keeps the choice of recipes to compare within its limits. Without this the server explains them.

const FEWEST = 2, MOST = 4;

const form = document.querySelector(".chooser");

function update() {
  const boxes = [...form.querySelectorAll("input[name=r]")];
  const count = boxes.filter((box) => box.checked || box.type === "hidden").length;
  for (const box of boxes) box.disabled = box.type === "checkbox" && !box.checked && count >= MOST;
  form.querySelector(".compare-bar .primary").disabled = count < FEWEST;
}

if (form) {
  form.addEventListener("change", update);
  form.addEventListener("reset", () => setTimeout(update));
  // Going back restores the ticks.
  window.addEventListener("pageshow", update);
}
