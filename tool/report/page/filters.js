// @ts-check
// Decides which findings the filters let through, and words them for the chosen pair.
"use strict";

/**
 * @typedef {{groups: string[], words: string[], rule: string, scope: string, file: string}} Choice
 * @typedef {{element: HTMLDetailsElement, group: string, file: string, rules: string[][],
 *            calls: string[], texts: Map<string, string>, view: string}} Finding
 */

const form = /** @type {HTMLFormElement} */ (document.getElementById("filters"));
const wholeView = "all";

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));

const groupBoxes = /** @type {HTMLInputElement[]} */ (all("[name=group]", form));

/** @type {Finding[]} */
const findings = all("main > details").map((element) => ({
  element: /** @type {HTMLDetailsElement} */ (element),
  group: element.className,
  file: String(element.dataset.file),
  rules: String(element.dataset.rules).split(" ").map((held) => held.split("@")),
  calls: element.dataset.calls ? element.dataset.calls.split(" ") : [],
  texts: new Map(),
  view: wholeView,
}));

/** @returns {Choice} */
function currentChoice() {
  const data = new FormData(form);
  return {
    groups: data.getAll("group").map(String),
    words: String(data.get("words")).toLowerCase().split(/\s+/).filter(Boolean),
    rule: String(data.get("rule")),
    scope: String(data.get("scope")),
    file: String(data.get("file")),
  };
}

/** @type {(element: HTMLElement, view: string) => boolean} */
const isInView = (element, view) => (element.dataset.views || view).split(" ").includes(view);

/** @type {(text: string, words: string[]) => boolean} */
const holdsWords = (text, words) => words.every((word) => text.includes(word));

/** @type {(finding: Finding, view: string) => string} */
function searchedText({ element, texts }, view) {
  if (!texts.has(view)) {
    const parts = all("summary > span, :scope > pre, dl", element)
      .filter((part) => isInView(part, view))
      .flatMap((part) => (part.tagName === "DL" ? all("dd", part) : [part]))
      .map((part) => part.textContent);
    texts.set(view, [...parts, view.startsWith("call@") ? view.split("@")[2] : element.dataset.members].join(" ").toLowerCase());
  }
  return String(texts.get(view));
}

/**
 * The view in which it passes every filter but the groups, if there is one. The whole view gives
 * only the first pair's numbers, so a search goes on to each pair's own. A call that is listed under
 * another has a view of its own, for a search that singles it out.
 * @type {(finding: Finding, choice: Choice) => string | undefined}
 */
function matchingView(finding, { words, rule, scope, file }) {
  const held = finding.rules.filter(([name, on]) => (!rule || name === rule) && (!scope || on === scope));
  if (held.length === 0 || (file && finding.file !== file)) return undefined;
  const suffix = rule && finding.rules.some(([name]) => name !== rule) ? `@${rule}` : "";
  const views = (scope ? [scope] : [wholeView, ...held.map(([, on]) => on)]).map((view) => view + suffix);
  if (words.length === 0) return views[0];
  /** @type {(view: string) => boolean} */
  const matches = (view) => holdsWords(searchedText(finding, view), words);
  const calls = finding.calls.filter((view) => held.some(([, on]) => on === view.split("@")[1]) && matches(view));
  /** @type {(view: string) => string} */
  const nameOf = (view) => view.split("@")[2].toLowerCase();
  const named = calls.find((view) => words.includes(nameOf(view)));
  return named || (new Set(calls.map(nameOf)).size === 1 ? calls[0] : views.find(matches) || calls[0]);
}

/** @type {(finding: Finding, view: string) => void} */
function showView(finding, view) {
  if (finding.view === view) return;
  finding.view = view;
  for (const part of all("[data-views]", finding.element)) {
    // A map shows the whole record, whatever the rule. It is the first call's, so no other has it.
    part.hidden = !isInView(part, part.closest(".map") ? view.split("@")[0] : view);
  }
}

/** @type {(choice: Choice) => Finding[]} Gives those that match, ticked or not. */
function filterFindings(choice) {
  return findings.filter((finding) => {
    const view = matchingView(finding, choice);
    const isShown = view !== undefined && choice.groups.includes(finding.group);
    finding.element.toggleAttribute("hidden", !isShown);
    if (isShown) showView(finding, view);
    return view !== undefined;
  });
}
