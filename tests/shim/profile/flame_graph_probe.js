// Appended to a flame graph by flame_graph_test.sh: searches and zooms as a user would, and writes
// what it sees into the page's title.
'use strict';
{
  const frames = Array.from(document.querySelectorAll('.frame'));
  /** @type {(frame: Element) => string} */
  const nameOf = (frame) => frame.getElementsByTagName('text')[0].textContent || '';
  /** @type {(name: string) => Element} */
  const named = (name) => /** @type {Element} */ (frames.find((frame) => nameOf(frame) === name));
  /** @type {(name: string) => number} */
  const width = (name) => Math.round(parseFloat(named(name).getAttribute('width') || ''));

  const search = /** @type {HTMLInputElement} */ (document.getElementById('search'));
  search.value = 'SPIN_';
  search.dispatchEvent(new Event('input'));
  const found = new Set(frames.filter((frame) => frame.classList.contains('found')).map(nameOf));
  const matches = /** @type {Element} */ (document.getElementById('matches')).textContent;

  const before = width('worker');
  named('worker').dispatchEvent(new Event('click'));
  const zoomed = [width('worker'), width('main')];
  named('all').dispatchEvent(new Event('click'));
  document.title = [
    `found ${found.has('spin_inner') && !found.has('main')}`, matches, `zoomed ${zoomed}`,
    `back ${before < 100 && width('worker') === before}`,
    `text ${frames.some((frame) => nameOf(frame) === '<img>]]>&\'\ufffd') && document.images.length === 0}`,
  ].join('; ');
}
