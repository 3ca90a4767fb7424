// @ts-check
// Appended to a report. Uses the filters as a person would, and leaves what it sees in #probe.
"use strict";

/** @returns {Element[]} */
function shownFindings() {
  return Array.from(document.querySelectorAll("main > details")).filter(
    (finding) => getComputedStyle(finding).display !== "none",
  );
}

/**
 * The number of findings on show once a control has this value, or a box has been clicked.
 * @param {string} selector
 * @param {string} [value]
 * @returns {number}
 */
function shownAfter(selector, value) {
  const control = /** @type {HTMLInputElement} */ (document.querySelector(selector));
  /** @param {string} [typed] */
  const use = (typed) => {
    if (typed === undefined) return control.click();
    control.value = typed;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  };
  use(value);
  const shown = shownFindings().length;
  use(value === undefined ? undefined : "");
  return shown;
}

/**
 * "class name FROM..TO", with the bytes that the cell covers on the screen.
 * @param {Element} cell
 * @returns {string}
 */
function describeCell(cell) {
  const row = /** @type {HTMLElement} */ (cell.parentElement).getBoundingClientRect();
  const box = cell.getBoundingClientRect();
  const [from, to] = [box.left, box.right].map((x) => Math.round((8 * (x - row.left)) / row.width));
  return `${cell.className} ${cell.textContent} ${from}..${to}`;
}

window.addEventListener("load", () => {
  const asked = new URLSearchParams(location.hash.slice(1));
  const map = Array.from(document.querySelectorAll("details[open] .map")).slice(0, 1);
  const rows = map.flatMap((figure) => Array.from(figure.querySelectorAll("div")));
  const seen = {
    shown: shownFindings().length,
    words: shownAfter("[name=words]", String(asked.get("words"))),
    rule: shownAfter("[name=rule]", String(asked.get("rule"))),
    scope: shownAfter("[name=scope]", String(asked.get("scope"))),
    firstGroupUnticked: shownAfter("[name=group]"),
    rows: rows.map((row) => Array.from(row.children, describeCell).join(" | ")),
    sideBySide: rows.length > 1 && rows[0].offsetTop === rows[1].offsetTop,
    overflows: document.documentElement.scrollWidth > window.innerWidth,
    foreignElements: document.querySelectorAll("img, iframe, link, [src], [onerror]").length,
    places: shownFindings().map((finding) => finding.getElementsByTagName("code")[0].textContent),
  };
  const result = document.body.appendChild(document.createElement("script"));
  result.type = "application/json";
  result.id = "probe";
  result.textContent = JSON.stringify(seen);
});
