// @ts-check
"use strict";

const form = /** @type {HTMLFormElement} */ (document.getElementById("filters"));
const count = /** @type {HTMLElement} */ (document.getElementById("count"));

const findings = Array.from(document.querySelectorAll("main > details"), (node) => {
  const element = /** @type {HTMLDetailsElement} */ (node);
  const parts = Array.from(element.querySelectorAll("summary, dd"), (part) => part.textContent);
  return {
    element,
    rules: String(element.dataset.rules).split(" "),
    scopes: String(element.dataset.scopes).split(" "),
    words: parts.join(" ").toLowerCase(),
  };
});

/** @returns {void} */
function applyFilters() {
  const chosen = new FormData(form);
  const groups = chosen.getAll("group");
  const rule = String(chosen.get("rule"));
  const scope = String(chosen.get("scope"));
  const words = String(chosen.get("words")).toLowerCase().split(/\s+/);
  let shown = 0;
  let inOtherGroups = 0;
  for (const finding of findings) {
    const matches =
      (rule === "" || finding.rules.includes(rule)) &&
      (scope === "" || finding.scopes.includes(scope)) &&
      words.every((word) => finding.words.includes(word));
    finding.element.hidden = !matches || !groups.includes(finding.element.className);
    if (!finding.element.hidden) shown += 1;
    else if (matches) inOtherGroups += 1;
  }
  count.textContent = `${shown} shown` + (inOtherGroups ? `, ${inOtherGroups} unticked` : "");
}

form.addEventListener("input", applyFilters);
form.addEventListener("submit", (event) => event.preventDefault());
// Browsers restore a form's state on reload, without an input event.
window.addEventListener("pageshow", applyFilters);
