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
  noteAbsent([]);
  writeAddress();
  measureBar();
  const results = all("#results")[0];
  if (results.getBoundingClientRect().top < form.offsetHeight) results.scrollIntoView();
  if (first) first.scrollIntoView({ block: "nearest" });
}

/** @type {(text: string, control: HTMLElement, otherwise: () => void) => void} */
function copy(text, control, otherwise) {
  // A page served over plain HTTP has no clipboard.
  if (!navigator.clipboard) otherwise();
  else navigator.clipboard.writeText(text).then(() => (control.textContent = "Copied"), otherwise);
}

/** @type {(button: HTMLElement) => void} */
function copyDiff(button) {
  const diff = all("pre", /** @type {Element} */ (button.closest(".diff")))[0];
  copy(textOf(diff), button, () => {
    /** @type {Selection} */ (getSelection()).selectAllChildren(diff);
    button.textContent = "Selected: now copy it";
  });
}

/** @type {(id: string) => void} */
function noteReading(id) {
  if (id === openedId) return;
  openedId = id;
  writeAddress();
}

/** Once the finding in the address has left the screen, the first open one on it takes its place. */
function followScrolling() {
  const top = form.getBoundingClientRect().bottom;
  /** @type {(element: Element) => boolean} */
  const isOnScreen = (element) => {
    const box = element.getBoundingClientRect();
    return box.height > 0 && box.bottom > top && box.top < innerHeight;
  };
  const present = document.getElementById(openedId);
  if (present && isOnScreen(present)) return;
  const read = findings.find(({ element }) => element.open && !element.hidden && isOnScreen(element));
  noteReading(read ? read.element.id : "");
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

all("#nothing button")[0].addEventListener("click", () => {
  for (const field of fields) field.value = "";
  for (const box of groupBoxes) box.checked = true;
  showResults();
});

for (const link of all("#skip")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    for (const first of all("main > :not([hidden]) > summary").slice(0, 1)) first.focus();
  });
}

for (const list of all("#files tbody")) {
  list.addEventListener("keydown", (event) => {
    const links = all("tr:not([hidden]) a", list);
    const step = Number(event.key === "ArrowDown") - Number(event.key === "ArrowUp");
    const next = links[links.indexOf(/** @type {HTMLElement} */ (event.target)) + step];
    if (step === 0 || !next) return;
    event.preventDefault();
    for (const link of links) link.tabIndex = link === next ? 0 : -1;
    next.focus();
  });
}

all("main")[0].addEventListener("click", (event) => {
  const clicked = /** @type {HTMLElement} */ (event.target);
  const finding = /** @type {HTMLDetailsElement?} */ (clicked.closest("main > details"));
  if (!finding) return;
  // The click has yet to toggle it.
  const isClosing = finding.open && clicked.closest("summary") !== null;
  if (!isClosing || finding.id === openedId) noteReading(isClosing ? "" : finding.id);
  if (clicked.matches(".diff button")) copyDiff(clicked);
  if (!clicked.matches(".link")) return;
  event.preventDefault();
  writeAddress();
  copy(location.href, clicked, () => (clicked.textContent = "Now in the address bar"));
});

let scrollTimer = 0;
addEventListener("scroll", () => {
  clearTimeout(scrollTimer);
  scrollTimer = setTimeout(followScrolling, 150);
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
