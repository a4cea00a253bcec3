// Turns the search box into a combobox that offers completions. Without this it is a plain form.

const PAUSE_MS = 120;

const form = document.querySelector(".search-box");
if (form) enhance(form.elements.q, form.querySelector(".suggestions"));

function enhance(input, list) {
  let timer, request, active = -1;
  input.role = "combobox";
  input.ariaAutoComplete = "list";
  input.setAttribute("aria-controls", list.id);
  show([]);

  function show(suggestions) {
    list.replaceChildren(...suggestions.map((textContent, index) => Object.assign(
      document.createElement("li"), { id: `suggestion-${index}`, role: "option", textContent },
    )));
    list.hidden = !suggestions.length;
    input.ariaExpanded = String(!list.hidden);
    activate(-1);
  }

  function activate(index) {
    active = index;
    [...list.children].forEach((option, at) => { option.ariaSelected = String(at === index); });
    input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
  }

  function cancel() {
    clearTimeout(timer);
    request?.abort();
  }

  function close() {
    cancel();
    show([]);
  }

  async function load() {
    request = new AbortController();
    const address = `${form.dataset.suggestions}?${new URLSearchParams({ q: input.value })}`;
    try {
      const response = await fetch(address, { signal: request.signal });
      show((await response.json()).suggestions);
    } catch {
      // Overtaken by a later key, or offline: the search itself still works.
    }
  }

  input.addEventListener("input", () => {
    cancel();
    activate(-1);
    timer = setTimeout(load, PAUSE_MS);
  });
  input.addEventListener("blur", close);

  input.addEventListener("keydown", (event) => {
    // While Japanese is being composed, these keys belong to the input method.
    if (event.isComposing || list.hidden) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      const places = list.children.length + 1;
      activate(((active + 1 + step + places) % places) - 1);
      event.preventDefault();
    } else if (event.key === "Escape") {
      close();
      event.preventDefault();
    } else if (event.key === "Enter" && active >= 0) {
      input.value = list.children[active].textContent;
    }
  });

  // A press must not take the focus, or the list would close before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", ({ target }) => {
    if (target.role !== "option") return;
    input.value = target.textContent;
    form.requestSubmit();
  });
}
