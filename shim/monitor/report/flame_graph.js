// The flame graph's page: draws the call tree that flame_graph.cpp stores beside it, in the markup of
// flame_graph.html. What is shown follows from the address alone, so Back and links work. Names are
// only ever handled as text.
'use strict';
{
  /**
   * One entry for each stack. The first is the root, and a caller precedes what it calls.
   * @typedef {{unit: string, names: string[], hues: number[], name: number[], caller: number[],
   *   weight: number[], samples: number[], baseline?: number[]}} Stacks
   * @typedef {{weight: number, samples: number, baseline: number}} Sum
   * A frame sums up `stacks`. In the inverted view `at` says how far each has been followed.
   * @typedef {Sum & {name: number, parent: Frame | null, depth: number, stacks: number[],
   *   at: number[], children?: Frame[]}} Frame
   * @typedef {{frame: Frame, left: number, width: number, element?: HTMLElement}} Box
   */

  /** @type {(id: string) => HTMLElement} */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  /** @type {(tag: string, text?: string) => HTMLElement} */
  const make = (tag, text = '') => {
    const element = document.createElementNS('http://www.w3.org/1999/xhtml', tag);
    element.textContent = text;
    return element;
  };

  /** @type {Stacks} */
  const data = JSON.parse(byId('stacks').textContent || '');
  const search = /** @type {HTMLInputElement} */ (byId('search'));
  const graph = byId('graph');
  const mostBoxes = 20000;
  const mostRows = 500;
  /** @type {Object<string, string>} */
  const meanings = {
    '[truncated]': 'The outer callers of these stacks are missing; pmu64 report says why.',
    '[unknown]': 'Code for which no name was found.',
  };

  /** @type {(sum: Sum, stack: number) => void} */
  const add = (sum, stack) => {
    sum.weight += data.weight[stack];
    sum.samples += data.samples[stack];
    sum.baseline += data.baseline ? data.baseline[stack] : 0;
  };
  /** @type {(name: number, parent: Frame | null) => Frame} */
  const newFrame = (name, parent) => ({
    name, parent, depth: parent ? parent.depth + 1 : 0, stacks: [], at: [], weight: 0, samples: 0, baseline: 0,
  });

  /** @type {Frame[]} */
  const frames = [];
  data.name.forEach((name, stack) => {
    const parent = frames[data.caller[stack]] || null;
    frames.push(Object.assign(newFrame(name, parent), {stacks: [stack], children: []}));
    if (parent && parent.children) parent.children.push(frames[stack]);
  });
  const invertedRoot = newFrame(data.name[0], null);
  for (let stack = frames.length - 1; stack > 0; --stack) {
    const [frame, caller] = [frames[stack], frames[data.caller[stack]]];
    add(frame, stack);
    caller.weight += frame.weight;
    caller.samples += frame.samples;
    caller.baseline += frame.baseline;
    if (data.samples[stack] === 0 && !(data.baseline && data.baseline[stack])) continue;
    add(invertedRoot, stack);
    invertedRoot.stacks.push(stack);
    invertedRoot.at.push(stack);
  }
  const all = frames[0];

  // The inverted tree can be far larger than the other, so it grows only where it is looked at.
  /** @type {(frame: Frame) => Frame[]} */
  const childrenOf = (frame) => {
    if (frame.children) return frame.children;
    /** @type {Map<number, Frame>} */
    const byName = new Map();
    frame.at.forEach((at, index) => {
      if (at === 0) return;
      const child = byName.get(data.name[at]) || newFrame(data.name[at], frame);
      byName.set(child.name, child);
      add(child, frame.stacks[index]);
      child.stacks.push(frame.stacks[index]);
      child.at.push(data.caller[at]);
    });
    frame.children = Array.from(byName.values()).sort((left, right) => right.weight - left.weight);
    return frame.children;
  };

  /** @type {(frame: Frame) => number[]} */
  const stacksOf = (frame) => {
    if (frame.at.length > 0) return frame.stacks;
    const below = [frame];
    for (const each of below) for (const child of childrenOf(each)) below.push(child);
    return below.map((each) => each.stacks[0]);
  };

  /** @type {(frame: Frame) => Frame[]} From below the root. */
  const pathTo = (frame) => {
    const path = [];
    for (let at = frame; at.parent; at = at.parent) path.push(at);
    return path.reverse();
  };

  // A recursive function counts once for each stack. Commands are no functions.
  const functions = data.names.map((_, name) => ({name, self: 0, total: 0, open: 0}));
  for (const pending = [{frame: all, leaves: false}]; pending.length > 0;) {
    const {frame, leaves} = /** @type {{frame: Frame, leaves: boolean}} */ (pending.pop());
    const row = functions[frame.name];
    row.open += leaves ? -1 : 1;
    if (leaves) continue;
    if (frame.depth > 1) row.self += data.weight[frame.stacks[0]];
    if (frame.depth > 1 && row.open === 1) row.total += frame.weight;
    pending.push({frame, leaves: true});
    for (const child of childrenOf(frame)) pending.push({frame: child, leaves: false});
  }

  /** @type {(part: number, whole?: number) => string} */
  const percent = (part, whole = all.weight) => `${(100 * part / (whole || 1)).toFixed(2)}%`;
  /** @type {(frame: Frame) => string} */
  const sizeOf = (frame) => {
    const facts = [`${frame.samples.toLocaleString('en')} sample${frame.samples === 1 ? '' : 's'}`];
    if (all.weight !== all.samples) facts.push(`${frame.weight.toLocaleString('en')} ${data.unit}`);
    if (data.baseline) facts.unshift(`was ${percent(frame.baseline, all.baseline)}`);
    return `${percent(frame.weight)} (${facts.join(', ')})`;
  };

  const state = {view: 'flame', zoom: all, search: '', rank: 'self'};
  /** @type {boolean[]} By name. */
  let isFound = [];
  /** @type {Box[][]} By depth. */
  let rows = [];
  /** @type {{left: number, width: number, depth: number}[]} Runs of frames too narrow to draw. */
  let slivers = [];
  /** @type {Map<EventTarget | null, Box>} */
  const boxOf = new Map();

  /** @type {(frame: Frame) => void} */
  const describe = (frame) => {
    const name = data.names[frame.name];
    byId('size').textContent = sizeOf(frame);
    byId('name').textContent = name + (name.startsWith('[') && meanings[name] ? `: ${meanings[name]}` : '');
  };

  /** @type {(least: number) => Box[][] | null} Null if there are too many boxes of that width. */
  const layOut = (least) => {
    const root = state.view === 'inverted' ? invertedRoot : all;
    const laid = [root, ...pathTo(state.zoom)].map((frame) => [{frame, left: 0, width: 1}]);
    slivers = [];
    for (let count = 0; count < mostBoxes || least > 1;) {
      const next = [];
      for (const box of laid[laid.length - 1]) {
        let left = box.left;
        let run = {left, width: 0, depth: laid.length};
        for (const frame of childrenOf(box.frame)) {
          const width = frame.weight / state.zoom.weight;
          if (width >= least) {
            next.push({frame, left, width});
            run = {left: left + width, width: 0, depth: laid.length};
          } else {
            if (run.width < least && run.width + width >= least) slivers.push(run);
            run.width += width;
          }
          left += width;
        }
      }
      if (next.length === 0) return laid;
      laid.push(next);
      count += next.length;
    }
    return null;
  };

  /** @type {(frame: Frame, element: HTMLElement) => void} */
  const paint = (frame, {style}) => {
    const change = frame.weight / (all.weight || 1) - frame.baseline / (all.baseline || 1);
    const hue = data.baseline ? (change > 0 ? 0 : 215) : data.hues[frame.name];
    // A change of ten points has the full colour.
    const strength = data.baseline ? Math.min(Math.sqrt(10 * Math.abs(change)), 1) : Number(hue >= 0);
    style.setProperty('--hue', String(hue));
    style.setProperty('--strength', String(strength));
  };

  /** @type {(box: Box) => void} */
  const select = (box) => {
    for (const old of Array.from(graph.querySelectorAll('[tabindex="0"]'))) old.setAttribute('tabindex', '-1');
    if (box.element) box.element.setAttribute('tabindex', '0');
    describe(box.frame);
  };

  /** @type {() => void} */
  const drawGraph = () => {
    const hadFocus = graph.contains(document.activeElement);
    const pixels = Math.max(graph.clientWidth, 300);
    /** @type {Box[][] | null} */
    let laid = null;
    for (let least = 2 / pixels; !laid; least *= 2) laid = layOut(least);
    rows = laid;
    graph.textContent = '';
    boxOf.clear();
    graph.style.setProperty('--rows', String(rows.length));
    /** @type {(left: number, width: number, depth: number) => string} */
    const place = (left, width, depth) => `left:${100 * left}%;width:${100 * width}%;--depth:${depth}`;
    for (const {left, width, depth} of slivers) {
      const element = make('div');
      element.className = 'slivers';
      element.title = 'Frames too narrow to draw';
      element.style.cssText = place(left, width, depth);
      graph.append(element);
    }
    for (const box of rows.flat()) {
      const {frame} = box;
      const element = box.element = make('div', box.width * pixels < 16 ? '' : data.names[frame.name]);
      element.className = 'frame' + (isFound[frame.name] ? ' found' : '') +
          (frame.depth < state.zoom.depth ? ' outer' : '');
      element.setAttribute('role', 'treeitem');
      element.setAttribute('aria-level', String(frame.depth + 1));
      element.setAttribute('aria-label', `${percent(frame.weight)} ${data.names[frame.name]}`);
      element.setAttribute('tabindex', '-1');
      element.style.cssText = place(box.left, box.width, frame.depth);
      paint(frame, element);
      boxOf.set(element, box);
      graph.append(element);
    }
    const zoomed = rows[state.zoom.depth][0];
    select(zoomed);
    if (hadFocus && zoomed.element) zoomed.element.focus({preventScroll: true});
  };

  /** @type {() => void} */
  const drawTable = () => {
    const [first, second] = state.rank === 'total' ? ['total', 'self'] : ['self', 'total'];
    /** @type {(row: {self: number, total: number}, key: string) => number} */
    const value = (row, key) => (key === 'self' ? row.self : row.total);
    const listed = functions.filter((row) => row.total > 0 && (state.search === '' || isFound[row.name]))
        .sort((left, right) => value(right, first) - value(left, first) || value(right, second) - value(left, second));
    byId('functions').textContent = '';
    for (const row of listed.slice(0, mostRows)) {
      const link = make('a', data.names[row.name]);
      link.setAttribute('href', row.self > 0 ? address({view: 'inverted', zoom: row.name.toString(36)}) :
                                               address({search: data.names[row.name]}));
      const line = make('tr');
      line.append(make('td', percent(row.self)), make('td', percent(row.total)), make('td'));
      line.children[2].append(link);
      byId('functions').append(line);
    }
    for (const key of ['self', 'total'])
      byId(`by-${key}`).setAttribute('aria-sort', key === first ? 'descending' : 'none');
    byId('more').textContent =
        listed.length > mostRows ? `${listed.length - mostRows} more; search to find them.` : '';
  };

  // C++ names are full of what a regular expression would misread, so this looks for plain text.
  /** @type {() => void} */
  const findMatches = () => {
    const wanted = state.search.toLowerCase();
    isFound = data.names.map((name, index) => wanted !== '' && index > 0 && name.toLowerCase().includes(wanted));
    byId('matches').textContent = '';
    if (wanted === '') return;
    /** @type {boolean[]} */
    const holdsMatch = [];
    data.name.forEach((name, stack) => holdsMatch.push(isFound[name] || holdsMatch[data.caller[stack]]));
    /** @type {(frame: Frame) => string} */
    const shareOf = (frame) => percent(
        stacksOf(frame).reduce((sum, stack) => sum + (holdsMatch[stack] ? data.weight[stack] : 0), 0), frame.weight);
    byId('matches').textContent = `Matched: ${shareOf(all)} of all` +
        (state.zoom.depth > 0 ? `, ${shareOf(state.zoom)} of ${data.names[state.zoom.name]}` : '');
  };

  /** @type {(fields: Object<string, string>) => string} */
  const address = (fields) =>
    '#' + new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== '')).toString();

  /** @type {string | null} */
  let shownAddress = null;
  /** @type {() => void} */
  const followAddress = () => {
    if (location.hash === shownAddress) return;
    shownAddress = location.hash;
    const fields = new URLSearchParams(location.hash.slice(1));
    const before = {...state};
    state.view = ['inverted', 'table'].find((view) => view === fields.get('view')) || 'flame';
    state.rank = fields.get('rank') || '';
    state.search = fields.get('search') || '';
    state.zoom = state.view === 'inverted' ? invertedRoot : all;
    for (const step of (fields.get('zoom') || '').split('.')) {
      const next = childrenOf(state.zoom).find((frame) => frame.name === parseInt(step, 36));
      if (!next || next.weight === 0) break;
      state.zoom = next;
    }
    if (search.value !== state.search) search.value = state.search;
    const cameFromTable = byId('table').contains(document.activeElement) && state.view !== 'table';
    byId('page').setAttribute('data-view', state.view);
    for (const view of ['flame', 'inverted', 'table'])
      byId(`show-${view}`).setAttribute('aria-pressed', String(view === state.view));
    byId('reset').setAttribute('aria-disabled', String(state.zoom.depth === 0));
    findMatches();
    drawTable();
    if (rows.length > 0 && before.zoom === state.zoom && before.view === state.view) {
      for (const {element, frame} of rows.flat()) element && element.classList.toggle('found', isFound[frame.name]);
      return;
    }
    drawGraph();
    // What the zoomed frame calls comes into sight.
    const zoomed = /** @type {HTMLElement} */ (rows[state.zoom.depth][0].element);
    const outer = /** @type {HTMLElement} */ (rows[Math.max(state.zoom.depth - 2, 0)][0].element);
    if (state.view === 'table') byId('views').scrollTop = 0;
    outer.scrollIntoView({block: state.view === 'flame' ? 'end' : 'start'});
    if (cameFromTable) zoomed.focus();
  };

  /** @type {(changes: Partial<typeof state>, isStep?: boolean) => void} Back undoes a step. */
  const go = (changes, isStep = true) => {
    const next = {...state, ...changes};
    const hash = address({
      view: next.view === 'flame' ? '' : next.view,
      zoom: pathTo(next.zoom).map((frame) => frame.name.toString(36)).join('.'),
      search: next.search,
      rank: next.rank,
    });
    if (hash === (location.hash || '#')) return;
    if (isStep) location.assign(hash);
    else location.replace(hash);
    followAddress();
  };

  /** @type {(box: Box, key: string) => Box | undefined} */
  const neighbour = ({frame}, key) => {
    const row = rows[frame.depth];
    const place = row.findIndex((box) => box.frame === frame);
    if (key === 'ArrowLeft' || key === 'ArrowRight') return row[place + (key === 'ArrowLeft' ? -1 : 1)];
    if (key === 'Home') return rows[0][0];
    if ((key === 'ArrowDown') === (state.view === 'flame'))
      return (rows[frame.depth - 1] || []).find((box) => box.frame === frame.parent);
    return (rows[frame.depth + 1] || []).filter((box) => box.frame.parent === frame)
        .sort((left, right) => right.width - left.width)[0];
  };

  /** @type {(type: string, handle: (box: Box, event: Event) => void) => void} */
  const onFrames = (type, handle) => graph.addEventListener(type, (event) => {
    const box = boxOf.get(event.target);
    if (box) handle(box, event);
  });
  onFrames('click', (box) => go({zoom: box.frame}));
  onFrames('mousemove', (box) => describe(box.frame));
  onFrames('focusin', select);
  onFrames('keydown', (box, event) => {
    const {key, altKey, ctrlKey, metaKey} = /** @type {KeyboardEvent} */ (event);
    if (altKey || ctrlKey || metaKey || !/^(Arrow.*|Home|Enter| )$/.test(key)) return;
    event.preventDefault();
    if (key === 'Enter' || key === ' ') return go({zoom: box.frame});
    const next = neighbour(box, key);
    if (next && next.element) next.element.focus();
  });
  for (const view of ['flame', 'inverted', 'table'])
    byId(`show-${view}`).addEventListener('click', () => view === state.view || go({view, zoom: all}));
  for (const key of ['self', 'total'])
    byId(`by-${key}`).addEventListener('click', () => go({rank: key === 'self' ? '' : key}, false));
  byId('reset').addEventListener('click', () => go({zoom: all}));
  search.addEventListener('input', () => go({search: search.value}, false));
  document.addEventListener('keydown', (event) => {
    if (event.target === search) return;
    if (event.key === 'Escape') go({zoom: all});
    if (event.key !== '/') return;
    event.preventDefault();
    search.focus();
  });
  addEventListener('hashchange', followAddress);
  addEventListener('resize', drawGraph);

  // A picture gives way to the page that it holds.
  const picture = document.getElementById('picture');
  if (picture) {
    picture.remove();
    document.documentElement.setAttribute('height', '100%');
    byId('holder').removeAttribute('display');
  }
  byId('page').hidden = false;
  byId('truncated').hidden = !data.names.includes('[truncated]');
  followAddress();
}
