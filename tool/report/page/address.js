// @ts-check
// Keeps the filters and the finding that is being read in the address, as #rule=tail-padding&open=ID, and restores
// them from it. A bare #ID is a link within the page, and leaves the filters as they are.

const fields = /** @type {HTMLInputElement[]} */ (all("[type=search], select", form));
const openAllButton = all("#open-all")[0];

/** The id of the finding or the rule that is being read, or "". */
let openedId = "";
let isAllOpen = false;

/** @type {(isOpen: boolean) => void} */
function setAllOpen(isOpen) {
  isAllOpen = isOpen;
  for (const finding of findings) finding.element.open = isOpen;
  openAllButton.textContent = isOpen ? "Close all" : "Open all";
}

/** @type {(id: string) => string} The present filters, and that place. */
function addressOf(id) {
  const state = new URLSearchParams();
  if (groupBoxes.some((box) => box.checked !== box.defaultChecked)) {
    state.set("groups", currentChoice().groups.join(" "));
  }
  for (const field of fields) if (field.value) state.set(field.name, field.value);
  if (isAllOpen) state.set("all", "open");
  const opened = document.getElementById(id);
  if (opened && !opened.hidden) state.set("open", id);
  return `#${String(state).replace(/%3A/g, ":").replace(/%2F/g, "/")}`;
}

/** @returns {void} */
function writeAddress() {
  history.replaceState(null, "", addressOf(openedId));
}

/** @type {(absent: string[]) => void} */
function noteAbsent(absent) {
  const notice = all("#notice")[0];
  notice.hidden = absent.length === 0;
  notice.textContent = `The link names ${absent.join(" and ")}, which this report does not have.`;
}

/** @type {(state: URLSearchParams) => string[]} Gives the choices that this report lacks. */
function restoreFilters(state) {
  const groups = state.get("groups");
  for (const box of groupBoxes) {
    box.checked = groups === null ? box.defaultChecked : groups.split(" ").includes(box.value);
  }
  if (state.has("all") !== isAllOpen) setAllOpen(state.has("all"));
  return fields.flatMap((field) => {
    const wanted = state.get(field.name) || "";
    field.value = wanted;
    if (field.value || !wanted) return [];
    field.value = "";
    return [`the ${field.getAttribute("aria-label")} '${wanted}'`];
  });
}

/** @type {(finding: Finding) => void} Gives up the filters that hide it. */
function reveal(finding) {
  if (!matchingView(finding, currentChoice())) for (const field of fields) field.value = "";
  for (const box of groupBoxes) if (box.value === finding.group) box.checked = true;
  finding.element.open = true;
}

/** @returns {void} */
function followAddress() {
  const fragment = location.hash.slice(1);
  const isBare = fragment !== "" && !fragment.includes("=");
  const state = new URLSearchParams(isBare ? { open: fragment } : fragment);
  const absent = isBare ? [] : restoreFilters(state);
  const target = document.getElementById(state.get("open") || "");
  if (state.get("open") && !target) absent.push("a finding or a rule");
  const finding = findings.find(({ element }) => element === target);
  openedId = target ? target.id : "";
  if (finding) reveal(finding);
  applyFilters();
  noteAbsent(absent);
  measureBar();
  if (target) target.scrollIntoView();
  else if (absent.length > 0) scrollTo(0, 0);
  if (finding) all("summary", finding.element)[0].focus({ preventScroll: true });
  if (isBare && target) writeAddress();
}
