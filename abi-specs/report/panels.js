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

/** @type {(item: HTMLElement) => void} Opens whatever holds it. */
function unfold(item) {
  for (let at = /** @type {HTMLElement?} */ (item); at; at = at.parentElement) {
    if (at instanceof HTMLDetailsElement) at.open = true;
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
  // A search leads straight to its findings.
  hidePanel("files", choice.words.length > 0 || fileRows.every((row) => row.hidden));
}

/** @type {(choice: Choice) => HTMLElement[]} Only words hide these: no pair is clear without them. */
function filterUnchecked({ words }) {
  const items = all("#unchecked li");
  for (const item of items) item.hidden = !holdsWords(textOf(item).toLowerCase(), words);
  const shown = items.filter((item) => !item.hidden);
  hidePanel("unchecked", shown.length === 0);
  return shown;
}

/** @type {(choice: Choice) => HTMLElement[]} The calls of a kernel audit, working ones too. */
function filterCalls({ words, scope }) {
  const verdicts = all("#drivers th").slice(1).map(textOf);
  const shown = all("#drivers tr").slice(1).flatMap((row) => {
    const driver = textOf(all("summary", row)[0]);
    const calls = all("li", row).filter((call) => {
      const text = `${driver} ${textOf(call)}`.toLowerCase();
      call.hidden = !holdsWords(text, words) || (scope !== "" && !text.includes(` on ${scope}: `));
      return !call.hidden;
    });
    all("td", row).slice(1).forEach((cell, at) => {
      cell.textContent = String(calls.filter((call) => textOf(call.children[0]) === verdicts[at]).length);
    });
    row.hidden = calls.length === 0;
    return calls;
  });
  hidePanel("drivers", shown.length === 0);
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
  // A finding says more than its call does.
  [...unchecked, ...(shown.length > 0 ? [] : calls)].forEach(unfold);
  const others = Object.entries({
    unticked: matched.length - shown.length,
    unchecked: unchecked.length,
    [calls.length === 1 ? "call" : "calls"]: calls.length,
  }).flatMap(([name, count]) => (count > 0 ? [`${count} ${name}`] : []));
  all("#count")[0].textContent = [`${shown.length} shown`, ...others].join(", ");
  return shown.length > 0 ? all("summary", shown[0].element)[0] : unchecked[0] || calls[0];
}
