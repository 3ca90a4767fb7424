// @ts-check
// Keeps the counts, and the panels above the findings, in step with the filters.

/** @type {(element: Element) => string} */
const textOf = (element) => String(element.textContent);

/** @type {(matched: Finding[], group: string) => number} */
const countIn = (matched, group) => matched.filter((finding) => finding.group === group).length;

/** @type {(id: string, isHidden: boolean) => void} */
function hidePanel(id, isHidden) {
  for (const panel of all(`#${id}`)) panel.hidden = isHidden;
}

/** @type {HTMLDetailsElement[]} What a search opened, and so must close again. */
let unfolded = [];

/** @type {(items: HTMLElement[]) => void} Opens whatever holds them, in place of the last search's. */
function unfoldOnly(items) {
  for (const holder of unfolded) holder.open = false;
  unfolded = [];
  for (const item of items) {
    for (let at = /** @type {HTMLElement?} */ (item); at; at = at.parentElement) {
      if (!(at instanceof HTMLDetailsElement) || at.open) continue;
      at.open = true;
      unfolded.push(at);
    }
  }
}

const fileRows = all("#files tbody tr");

/** @type {(matched: Finding[], choice: Choice) => void} */
function filterFiles(matched, choice) {
  /** @type {Map<string, Finding[]>} */
  const byFile = new Map(matched.map((finding) => [finding.file, []]));
  for (const finding of matched) /** @type {Finding[]} */ (byFile.get(finding.file)).push(finding);
  const groups = all("#files th[class]").map(textOf);
  for (const row of fileRows) {
    const [name, ...cells] = all("td", row);
    const own = byFile.get(textOf(name)) || [];
    cells.forEach((cell, at) => (cell.textContent = String(countIn(own, groups[at]) || "")));
    row.hidden = own.every((finding) => finding.element.hidden);
  }
  // The list is one stop of the Tab key, and the arrow keys move within it.
  const first = fileRows.find((row) => !row.hidden);
  for (const row of fileRows) all("a", row)[0].tabIndex = row === first ? 0 : -1;
  // A search leads straight to its findings.
  hidePanel("files", choice.words.length > 0 || fileRows.every((row) => row.hidden));
}

/** @type {(choice: Choice) => HTMLElement[]} A rule hides none: what was not read may break any. */
function filterUnchecked({ words, scope, file }) {
  const items = all("#unchecked li");
  for (const item of items) {
    const abis = String(item.dataset.abis).split(" ");
    const isOnScope = !scope || [scope, ...scope.split(":")].some((abi) => abis.includes(abi));
    // A missing folder may hold the chosen file.
    const isOfFile = !file || `${file}/`.startsWith(`${item.dataset.file}/`);
    item.hidden = !isOnScope || !isOfFile || !holdsWords(textOf(item).toLowerCase(), words);
  }
  const shown = items.filter((item) => !item.hidden);
  hidePanel("unchecked", shown.length === 0);
  for (const title of all("#unchecked > summary")) {
    title.dataset.shown = shown.length < items.length ? ` (${shown.length} of ${items.length} rows)` : "";
  }
  return shown;
}

/** @type {(choice: Choice) => HTMLElement[]} The calls of a kernel audit, working ones too. */
function filterCalls({ words, scope, file }) {
  const verdicts = all("#drivers th").slice(1).map(textOf);
  const shown = all("#drivers tr").slice(1).flatMap((row) => {
    const driver = textOf(all("summary", row)[0]);
    const calls = all("li", row).filter((call) => {
      call.hidden =
        !holdsWords(`${driver} ${textOf(call)}`.toLowerCase(), words) ||
        (scope !== "" && call.dataset.pair !== scope) ||
        (file !== "" && call.dataset.file !== file);
      return !call.hidden;
    });
    all("td", row).slice(1).forEach((cell, at) => {
      cell.dataset.verdict = verdicts[at];
      const count = calls.filter((call) => textOf(call.children[0]) === verdicts[at]).length;
      cell.textContent = String(count);
      cell.classList.toggle("none", count === 0);
    });
    row.hidden = calls.length === 0;
    return calls;
  });
  for (const id of ["drivers", "verdicts"]) hidePanel(id, shown.length === 0);
  return shown;
}

/** @returns {HTMLElement | undefined} The first result. */
function applyFilters() {
  const choice = currentChoice();
  const matched = filterFindings(choice);
  const shown = matched.filter((finding) => !finding.element.hidden);
  filterFiles(matched, choice);
  hidePanel("legend", shown.length === 0);
  for (const box of groupBoxes) {
    /** @type {Element} */ (box.nextElementSibling).textContent = String(countIn(matched, box.value));
  }
  const [unchecked, calls] = [filterUnchecked(choice), filterCalls(choice)].map((items) =>
    choice.words.length > 0 ? items : [],
  );
  // A finding may speak for several calls, and each has a verdict of its own.
  unfoldOnly([...unchecked, ...calls]);
  const unticked = matched.length - shown.length;
  const isNarrowed = choice.words.length > 0 || [choice.rule, choice.scope, choice.file].some(Boolean);
  hidePanel("nothing", shown.length > 0 || (!isNarrowed && unticked === 0));
  all("#nothing span")[0].textContent =
    unticked > 0 ? "Only findings of a level that is not ticked match." : "No finding matches these filters.";
  const others = Object.entries({
    unticked,
    unchecked: unchecked.length,
    [calls.length === 1 ? "call" : "calls"]: calls.length,
  }).flatMap(([name, count]) => (count > 0 ? [`${count} ${name}`] : []));
  all("#count")[0].textContent = [`${shown.length} shown`, ...others].join(", ");
  return calls[0] || (shown.length > 0 ? all("summary", shown[0].element)[0] : unchecked[0]);
}
