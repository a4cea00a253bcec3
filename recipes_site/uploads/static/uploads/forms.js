// Refuses a file past the limit before it is sent.
const file = document.querySelector("[data-limit]");
file?.addEventListener("change", () => {
  const isTooLarge = file.files[0]?.size > Number(file.dataset.limit);
  file.setCustomValidity(isTooLarge ? file.dataset.tooLarge : "");
  file.reportValidity();
});

// An import follows the preview, so options that were changed since need a new one first.
document.querySelector("#options")?.addEventListener("input", () => {
  document.querySelector("#confirm")?.setAttribute("disabled", "");
  document.querySelector("#options button").classList.add("primary");
});
