// One key for each action. A key presses the element whose data-key names it: the selected item's
// own, or else the page's. Every page also works without this script.

// The second half of a double press must not decide a case that has not been seen.
const UNSEEN_MS = 250;
const CLAIM_RENEWAL_MS = 4 * 60 * 1000;

const items = [...document.querySelectorAll("[data-item]")];
const switchedOn = document.getElementById("keys-on");
const root = document.documentElement;
let selected = null;

function select(item) {
  selected?.classList.remove("selected");
  selected = item;
  item.classList.add("selected");
}

function show(item) {
  select(item);
  item.focus({ preventScroll: true });
  item.scrollIntoView({ block: item.matches("article") ? "start" : "nearest" });
}

function move(step, mayTurnPage) {
  const item = items[items.indexOf(selected) + step];
  const link = document.querySelector(`.pagination [rel="${step > 0 ? "next" : "prev"}"]`);
  if (item) show(item);
  else if (link && selected && mayTurnPage) {
    remember(link.href, { index: step > 0 ? 0 : -1 });
    link.click();
  }
}

// Every action loads a page, so the selection is handed on to it.
const nameOf = (item) => item.id || item.getAttribute("aria-labelledby");

function remember(address, place) {
  sessionStorage.setItem("niban-place", JSON.stringify({ address: address.split("#")[0], ...place }));
}

function rememberedItem() {
  const place = JSON.parse(sessionStorage.getItem("niban-place"));
  sessionStorage.removeItem("niban-place");
  if (place?.address !== location.href.split("#")[0]) return null;
  // A decided member moves to the end of the case, and the next undecided one takes its place.
  const isNext = (item) => place.passed && !place.passed.includes(nameOf(item)) && item.querySelector('[data-key="d"]');
  const isSame = (item) => place.name && nameOf(item) === place.name;
  return items.find(isNext) ?? items.find(isSame) ?? items.at(Math.min(place.index, items.length - 1));
}

function press(key) {
  const named = `[data-key="${CSS.escape(key)}"]`;
  const element = selected?.querySelector(named) ?? document.querySelector(`${named}:not([data-item] *)`);
  if (!element) return false;
  if (element.matches("textarea")) element.focus();
  else element.click();
  return true;
}

function whileTyping(event) {
  if (event.key === "Escape") event.target.blur();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.target.form?.querySelector('[value="note"]')?.click();
  }
}

document.addEventListener("keydown", (event) => {
  // Safari ends a composition before its last keydown, which only the code 229 gives away.
  if (event.isComposing || event.keyCode === 229) return;
  if (event.target.matches('input:not([type="checkbox"]), textarea, select')) return whileTyping(event);
  if (!switchedOn.checked || event.ctrlKey || event.metaKey || event.altKey) return;

  const step = { j: 1, k: -1 }[event.key];
  const helping = document.querySelector(":popover-open") && event.key !== "?";
  const isMeant = "ready" in root.dataset && !event.repeat && !helping;
  // Another page would not have the note that is being written.
  if (step) move(step, isMeant && !document.querySelector("textarea")?.value);
  else if (isMeant && press(event.key)) event.preventDefault();
});

document.addEventListener("submit", (event) => {
  const decided = event.submitter?.closest("[data-item]");
  const item = decided ?? selected;
  const index = items.indexOf(item);
  const passed = decided && items.slice(0, index + 1).map(nameOf);
  if (decided || index > 0) remember(location.href, { index, name: nameOf(item), passed });
  delete root.dataset.ready;
  // The request may be stopped, or fail, and leave this page where it is.
  setTimeout(wake, 5000);
});

function wake() {
  root.dataset.ready = "";
}

addEventListener("pageshow", () => setTimeout(wake, UNSEEN_MS));

switchedOn.checked = localStorage.getItem("niban-keys") !== "off";
switchedOn.addEventListener("change", () => localStorage.setItem("niban-keys", switchedOn.checked ? "on" : "off"));

for (const item of items) item.addEventListener("focusin", () => select(item));
const remembered = rememberedItem();
if (remembered) show(remembered);
else if (items[0]?.matches("article, tr")) select(items[0]);

// On a phone, the tabs scroll sideways.
const tab = document.querySelector(".tabs [aria-current]");
if (tab) tab.parentElement.scrollLeft = tab.getBoundingClientRect().right + 24 - innerWidth;

// While a case is on screen, no one else is handed it.
const form = document.querySelector("[data-claim]");

function claim() {
  if (document.hidden) return;
  const body = new URLSearchParams({ csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value });
  // A claim that fails only lapses: a decision is still checked against the case's version.
  fetch(form.dataset.claim, { method: "POST", body }).catch(() => {});
}

if (form) {
  if (!("held" in form.dataset)) claim();
  setInterval(claim, CLAIM_RENEWAL_MS);
}
