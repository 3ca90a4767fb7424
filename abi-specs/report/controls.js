// @ts-check
// Answers what the reader does, and keeps what they look for clear of the sticky bar.

/** @returns {void} */
function measureBar() {
  const height = getComputedStyle(form).position === "sticky" ? form.offsetHeight : 0;
  const clearance = `${height + 4}px`;
  // A variable on the root would restyle every element.
  document.documentElement.style.scrollPaddingTop = clearance;
  form.style.setProperty("--clearance", clearance);
}

/** @type {Element | null} */
let wanted = null;

/**
 * Findings are laid out only as they near the screen, which can push the element away again for a
 * few frames. Its start is what must show.
 * @type {(element: Element) => void}
 */
function bringIntoView(element) {
  wanted = element;
  let framesLeft = 8;
  const scroll = () => {
    if (wanted !== element || framesLeft-- === 0) return;
    const room = innerHeight - parseFloat(document.documentElement.style.scrollPaddingTop);
    element.scrollIntoView({ block: element.getBoundingClientRect().height > room ? "start" : "nearest" });
    requestAnimationFrame(scroll);
  };
  scroll();
}

/** @returns {void} */
function showResults() {
  wanted = null;
  const first = applyFilters();
  writeAddress();
  measureBar();
  const results = all("#results")[0];
  if (results.getBoundingClientRect().top < form.offsetHeight) results.scrollIntoView();
  if (first) first.scrollIntoView({ block: "nearest" });
}

/** @type {(button: HTMLElement) => void} */
function copyDiff(button) {
  const diff = all("pre", /** @type {Element} */ (button.closest(".diff")))[0];
  const select = () => {
    /** @type {Selection} */ (getSelection()).selectAllChildren(diff);
    button.textContent = "Selected: now copy it";
  };
  // A page served over plain HTTP has no clipboard.
  if (!navigator.clipboard) select();
  else navigator.clipboard.writeText(textOf(diff)).then(() => (button.textContent = "Copied"), select);
}

form.addEventListener("input", showResults);
form.addEventListener("submit", (event) => event.preventDefault());

openAllButton.addEventListener("click", () => {
  setAllOpen(!isAllOpen);
  openedId = "";
  showResults();
});

for (const link of all("#files a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    // A step of its own, so that Back leads to the summary again.
    history.pushState(null, "", location.href);
    for (const field of fields) if (field.name === "file") field.value = textOf(link);
    showResults();
  });
}

all("main")[0].addEventListener("click", (event) => {
  const clicked = /** @type {HTMLElement} */ (event.target);
  if (clicked.matches(".diff button")) copyDiff(clicked);
  const summary = clicked.closest("summary");
  if (!summary) return;
  // The click has yet to toggle it.
  const { id, open } = /** @type {HTMLDetailsElement} */ (summary.parentElement);
  if (!open || id === openedId) openedId = open ? "" : id;
  writeAddress();
});

// A browser scrolls to what the keyboard reaches only if none of it shows.
all("#results")[0].addEventListener("focusin", (event) => {
  const reached = /** @type {HTMLElement} */ (event.target);
  if (reached.matches(":focus-visible")) bringIntoView(reached);
});

for (const input of ["wheel", "pointerdown", "hashchange"]) addEventListener(input, () => (wanted = null));

new ResizeObserver(measureBar).observe(form);
window.addEventListener("hashchange", followAddress);
followAddress();
