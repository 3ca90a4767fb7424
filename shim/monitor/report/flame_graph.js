// Zoom and search for the flame graph that flame_graph.cpp draws. Names are only ever handled as text.
'use strict';
{
  /** @typedef {{element: Element, name: string, start: number, end: number, depth: number}} Frame */

  /** @type {Frame[]} Each comes before those that it calls, and after those to its left. */
  const frames = Array.from(document.querySelectorAll('.frame'), (element) => {
    const start = Number(element.getAttribute('data-start'));
    return {
      element,
      name: element.getElementsByTagName('text')[0].textContent || '',
      start,
      end: start + Number(element.getAttribute('data-samples')),
      depth: Number(element.getAttribute('data-depth')),
    };
  });
  const search = /** @type {HTMLInputElement} */ (document.getElementById('search'));

  /** @type {(id: string, text: string) => void} */
  const show = (id, text) => {
    /** @type {Element} */ (document.getElementById(id)).textContent = text;
  };

  /** @type {(target: Frame) => void} */
  const zoom = (target) => {
    const scale = 100 / (target.end - target.start);
    for (const frame of frames) {
      const start = Math.max(frame.start, target.start);
      const width = Math.max(Math.min(frame.end, target.end) - start, 0);
      frame.element.setAttribute('x', (start - target.start) * scale + '%');
      frame.element.setAttribute('width', width * scale + '%');
      frame.element.classList.toggle('caller', frame.depth < target.depth);
    }
  };

  // C++ names are full of what a regular expression would misread, so this looks for plain text.
  /** @type {() => void} */
  const mark = () => {
    const wanted = search.value.toLowerCase();
    let samples = 0;
    let countedUpTo = 0;
    for (const frame of frames) {
      const found = wanted !== '' && frame.depth > 0 && frame.name.toLowerCase().includes(wanted);
      frame.element.classList.toggle('found', found);
      if (found && frame.start >= countedUpTo) {
        samples += frame.end - frame.start;
        countedUpTo = frame.end;
      }
    }
    show('matches', wanted === '' ? '' : `Matched: ${(100 * samples / frames[0].end).toFixed(2)}%`);
  };

  for (const frame of frames) {
    const details = frame.element.getElementsByTagName('title')[0].textContent || '';
    frame.element.addEventListener('click', () => zoom(frame));
    frame.element.addEventListener('mouseenter', () => show('details', details));
  }
  search.addEventListener('input', mark);
  document.addEventListener('keydown', (event) => {
    if (event.key === 'Escape') zoom(frames[0]);
  });
}
