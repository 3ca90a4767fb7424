// @ts-check
// Runs inside a report, and tells browser.js what a reader would see there.
"use strict";

{
  /** @type {(selector: string) => HTMLElement[]} Those that are neither hidden nor folded away. */
  const shown = (selector) =>
    /** @type {HTMLElement[]} */ (Array.from(document.querySelectorAll(selector))).filter(
      (element) => !element.closest("details:not([open]) > :not(summary)") && element.offsetParent,
    );

  /** @type {(element: Element) => string} innerText would be empty off the screen. */
  const wordsOf = (element) => {
    const copy = /** @type {Element} */ (element.cloneNode(true));
    copy.querySelectorAll("[hidden]").forEach((part) => part.remove());
    return String(copy.textContent).trim();
  };

  /** @type {(element: Element) => {x: number, y: number}} */
  const startOf = (element) => {
    const box = element.getClientRects()[0];
    return { x: box.left + 4, y: box.top + 4 };
  };

  /** @type {(element: Element) => boolean} On the screen, with nothing over it. */
  const isInSight = (element) => {
    const { x, y } = startOf(element);
    return element.contains(document.elementFromPoint(x, y));
  };

  /** @type {(cell: Element) => string} "class name FROM..TO", by the bytes that it covers on the screen. */
  const describeCell = (cell) => {
    const row = /** @type {Element} */ (cell.parentElement).getBoundingClientRect();
    const box = cell.getBoundingClientRect();
    const bar = getComputedStyle(cell, "::before");
    const [left, width] = bar.content === "none" ? [box.left - row.left, box.width] : [bar.left, bar.width].map(parseFloat);
    const [from, to] = [left, left + width].map((x) => Math.round((8 * x) / row.width));
    return `${cell.className} ${cell.textContent} ${from}..${to}`;
  };

  const probe = {
    /** @type {(selector: string) => string[]} */
    texts: (selector) => shown(selector).map(wordsOf),
    /** @type {(selector: string) => number} */
    count: (selector) => shown(selector).length,
    /** @type {(selector: string) => boolean} */
    isInSight: (selector) => isInSight(shown(selector)[0]),
    /** @type {(selector: string) => {x: number, y: number}} */
    pointOn: (selector) => startOf(shown(selector)[0]),
    /** @type {(selector: string) => void} */
    bringIntoView: (selector) => {
      if (!probe.isInSight(selector)) shown(selector)[0].scrollIntoView({ block: "center" });
    },
    /** @type {(selector: string) => string[]} */
    rows: (selector) => shown(`${selector} .map > div`).map((row) => Array.from(row.children, describeCell).join(" | ")),
    /** @type {(selector: string) => string[]} */
    cutTexts: (selector) => shown(selector).filter((cell) => cell.scrollWidth > cell.clientWidth).map(wordsOf),
    overflows: () => document.documentElement.scrollWidth > document.documentElement.clientWidth,

    /** @type {(name: string, value: string) => void} */
    choose: (name, value) => {
      const list = /** @type {HTMLSelectElement} */ (shown(`select[name=${name}]`)[0]);
      list.value = value;
      if (list.value !== value) throw new Error(`no such choice: ${value}`);
      list.dispatchEvent(new Event("input", { bubbles: true }));
    },

    /** Findings are laid out as they near the screen, so this waits until nothing moves. */
    settle: async () => {
      for (let before = "", now = "start"; now !== before; ) {
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
        [before, now] = [now, `${scrollY} ${document.documentElement.scrollHeight}`];
      }
    },
  };
  void Object.assign(window, { probe });
}
