// @ts-check
// Keeps the filters and the open finding in the address, as #rule=tail-padding&open=ID, and restores
// them from it. A bare #ID is a link within the page, and leaves the filters as they are.

const fields = /** @type {HTMLInputElement[]} */ (all("[type=search], select", form));
const openAllButton = all("#open-all")[0];

/** The id of the finding that was opened last, or "". */
let openedId = "";
let isAllOpen = false;

/** @type {(isOpen: boolean) => void} */
function setAllOpen(isOpen) {
  isAllOpen = isOpen;
  for (const finding of findings) finding.element.open = isOpen;
  openAllButton.textContent = isOpen ? "Close all" : "Open all";
}

/** @returns {void} */
function writeAddress() {
  const state = new URLSearchParams();
  if (groupBoxes.some((box) => box.checked !== box.defaultChecked)) {
    state.set("groups", currentChoice().groups.join(" "));
  }
  for (const field of fields) if (field.value) state.set(field.name, field.value);
  if (isAllOpen) state.set("all", "open");
  const opened = document.getElementById(openedId);
  if (opened && !opened.hidden) state.set("open", openedId);
  history.replaceState(null, "", `#${String(state).replace(/%3A/g, ":").replace(/%2F/g, "/")}`);
}

/** @type {(state: URLSearchParams) => void} */
function restoreFilters(state) {
  const groups = state.get("groups");
  for (const box of groupBoxes) {
    box.checked = groups === null ? box.defaultChecked : groups.split(" ").includes(box.value);
  }
  for (const field of fields) {
    field.value = state.get(field.name) || "";
    // A link from an earlier report may name a choice that this one lacks.
    if (!field.value) field.value = "";
  }
  if (state.has("all") !== isAllOpen) setAllOpen(state.has("all"));
}

/** @type {(finding: Finding) => void} Gives up the filters that hide it. */
function reveal(finding) {
  if (!matches(finding, currentChoice())) for (const field of fields) field.value = "";
  for (const box of groupBoxes) if (box.value === finding.group) box.checked = true;
  finding.element.open = true;
}

/** @returns {void} */
function followAddress() {
  const fragment = location.hash.slice(1);
  const isBare = fragment !== "" && !fragment.includes("=");
  const state = new URLSearchParams(isBare ? { open: fragment } : fragment);
  if (!isBare) restoreFilters(state);
  const finding = findings.find(({ element }) => element.id === state.get("open"));
  openedId = finding ? finding.element.id : "";
  if (finding) reveal(finding);
  applyFilters();
  measureBar();
  const target = document.getElementById(state.get("open") || "");
  if (target) target.scrollIntoView();
  if (finding) all("summary", finding.element)[0].focus({ preventScroll: true });
}
