// Appended to a flame graph by flame_graph_test.sh: uses the page as a user would, and writes what
// went wrong into its title.
'use strict';
{
  /** @type {(id: string) => HTMLElement} */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  /** @type {(selector: string) => HTMLElement[]} */
  const each = (selector) => Array.from(document.querySelectorAll(selector));
  /** @type {(name: string) => HTMLElement} */
  const named = (name) => each('.frame').filter((frame) => frame.textContent === name)[0];
  /** @type {(key: string) => void} */
  const press = (key) => {
    (document.activeElement || document).dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
  };
  /** @type {() => string | null} */
  const focused = () => document.activeElement && document.activeElement.textContent;
  /** @type {(element: Element) => boolean} */
  const isInSight = (element) => {
    const {top, bottom, left, right} = element.getBoundingClientRect();
    return top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth && bottom > top;
  };
  /** @type {(change: () => void) => Promise<void>} */
  const navigate = (change) => new Promise((resolve) => {
    addEventListener('popstate', () => setTimeout(resolve, 50), {once: true});
    change();
  });

  /** @type {string[]} */
  const wrong = [];
  /** @type {(what: string, holds: boolean) => void} */
  const expect = (what, holds) => {
    if (!holds) wrong.push(what);
  };

  /** @type {() => Promise<void>} */
  const use = async () => {
    expect('names are text', named('<img>]]>&\'\ufffd') !== undefined && document.images.length === 0);
    expect('the root and the details are in sight', isInSight(named('all')) && isInSight(byId('size')));

    named('all').focus();
    press('ArrowUp');
    press('ArrowRight');
    expect('arrows reach a frame', focused() === 'worker');
    press('Enter');
    expect('Enter zooms', named('worker').style.width === '100%' && !named('main') && focused() === 'worker');

    const search = /** @type {HTMLInputElement} */ (byId('search'));
    search.value = 'SPIN_AS';
    search.dispatchEvent(new Event('input'));
    expect('a search marks', each('.found').map((frame) => frame.textContent).join() === 'spin_as_worker');
    expect('a share says of what',
        /^Matched: [1-6]\d\.\d\d% of all, (9\d|100)\.\d\d% of worker$/.test(byId('matches').textContent || ''));

    const link = location.hash;
    await navigate(() => history.back());
    expect('Back undoes the zoom', named('main') !== undefined && search.value === '');
    await navigate(() => location.assign(link));
    expect('a link keeps zoom and search', !named('main') && search.value === 'SPIN_AS');
    await navigate(() => location.assign('#zoom=zzz.-1&view=nothing'));
    expect('a broken link shows all', named('main') !== undefined);

    byId('show-table').click();
    const first = each('#functions td').slice(0, 3).map((cell) => cell.textContent).join(' ');
    expect('the table ranks by self', /^(9\d|100)\.\d\d% (9\d|100)\.\d\d% spin_inner$/.test(first));
    await navigate(() => each('#functions a')[0].click());
    const levels = each('.frame').slice(0, 3).map((frame) => frame.textContent).join();
    expect('the inverted view has the callers', levels === 'all,spin_inner,spin_outer');
    expect('its callers are split', named('spin_as_worker') !== undefined && named('spin_family') !== undefined);
  };
  addEventListener('load', () => setTimeout(async () => {
    await use().catch((error) => wrong.push(String(error)));
    document.title = `wrong: [${wrong.join('; ')}]`;
  }));
}
