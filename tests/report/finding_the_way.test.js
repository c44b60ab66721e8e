// Whether the page leads a reader to the right core, slice and line, in a wide window and in a narrow one.
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {after, test} from 'node:test';
import {fileURLToPath} from 'node:url';
import {Search} from '../../traces/report/page/search.js';
import {Trace} from '../../traces/report/page/trace.js';
import {cleanUp, painted, pixelAt, pointAt, simulate, textOf, withReport} from './browser.js';
/** @import {Page} from 'playwright-core' */

after(cleanUp);

const WINDOWS = [
  {width: 1280, height: 720},
  {width: 900, height: 720},
];
const attention = simulate(0, 'fa');
const matmul = simulate(0, 'matmul', '--chip', '950', '--timing-only');

/** @param {string} name */
function fault(name) {
  return simulate(1, fileURLToPath(new URL(`../faults/${name}.cpp`, import.meta.url)));
}

/** @param {string} path */
function traceOf(path) {
  return new Trace(JSON.parse(/id="timeline-data">([^<]*)</.exec(readFileSync(path, 'utf8'))?.[1] ?? ''));
}

/** Whether all of it is in the window, below the top bar. @param {Page} page @param {string} selector */
async function isInSight(page, selector) {
  await painted(page);
  return page.locator(selector).evaluate((element) => {
    const {top, bottom, right} = element.getBoundingClientRect();
    const bar = document.querySelector('nav')?.getBoundingClientRect().bottom ?? 0;
    return top >= bar && bottom <= innerHeight + 1 && right <= innerWidth;
  });
}

test('the table of cores marks the one that ends last, and sorts', () =>
  withReport(matmul.path, async (page) => {
    const cores = matmul.summary.per_core ?? [];
    const [last] = [...cores].sort((a, b) => b.end_us - a.end_us);
    const [first] = [...cores].sort((a, b) => a.end_us - b.end_us);
    assert.ok(Math.abs(last.end_us - matmul.summary.time_us) < 1e-9);
    assert.equal(await textOf(page, '#cores .last'), last.core);
    assert.match(await textOf(page, '#cores h2'), new RegExp(`${last.core} ends last`));
    for (const expected of [last, first]) {
      await page.locator('#cores').getByRole('button', {name: 'End'}).click();
      assert.equal(await textOf(page, '#cores tbody td'), expected.core);
    }
  }));

test("a signal's flight is its own, and no other slice's", async () => {
  const trace = traceOf(attention.path);
  /** @type {Record<string, number>} */
  const cycles = {};
  for (const track of trace.tracks) {
    for (let index = 0; index < track.count; ++index) {
      const shape = trace.shapeOf({track, index});
      const part = shape.kind === 'signal' ? shape.flight : shape.kind === 'work' ? track.pipe : 'other';
      cycles[part] = (cycles[part] ?? 0) + trace.criticalCycles({track, index});
    }
  }
  const byPipe = attention.summary.critical_path_by_pipe ?? {};
  assert.equal(cycles.cross_core, Math.round(byPipe.cross_core * trace.clockMhz));
  assert.ok(cycles.fixpipe <= Math.round(byPipe.fixpipe * trace.clockMhz));

  const span = trace.critical.kind.indexOf(2);
  const middle = (trace.critical.begin[span] + trace.critical.end[span]) / 2 / trace.end;
  await withReport(attention.path, async (page) => {
    const swatch = await page
      .locator('.path-shares .swatch', {hasText: 'cross core'})
      .locator('i')
      .evaluate((i) => getComputedStyle(i).backgroundColor);
    const rgba = [...(swatch.match(/\d+/g) ?? []).map(Number), 255];
    assert.deepEqual(await pixelAt(page, middle, 30, '#ruler'), rgba);
    await page.click('#pathLit');
    assert.deepEqual(await pixelAt(page, middle, 21 * (trace.critical.track[span] + 1) + 19), rgba);
    assert.match(await textOf(page, '#source tbody tr'), /cross core/);
    await page.locator('.listing .marked button').click();
    assert.match(await textOf(page, '#details'), /Flight.* [1-9]\d+ cycles.*From/);
  });
});

test('a race links to the two slices that race, with addresses as its message has them', async () => {
  const {path, summary} = fault('pingpong_slot_unguarded');
  const [race] = summary.findings ?? [];
  await withReport(path, async (page) => {
    for (const [i, {cycle}] of (race.marks ?? []).entries()) {
      await page.locator('.finding .marks button').nth(i).click();
      const details = await textOf(page, '#details');
      const address = race.message.split('\n')[1 + i].match(/UB bytes (\d+)/)?.[1];
      assert.ok(details.includes(`cycle ${cycle.toLocaleString('en')}Length`), details);
      assert.ok(details.includes(`UB byte ${address}:`), details);
    }
    assert.equal(race.marks?.length, 2);
    assert.doesNotMatch(await textOf(page, '#details'), /0x/);
    const redRows = await page.locator('#tracks').evaluate((element) => {
      const canvas = /** @type {HTMLCanvasElement} */ (element);
      const {data} = canvas.getContext('2d')?.getImageData(0, 0, canvas.width, canvas.height) ?? {data: []};
      const rows = new Set();
      for (let i = 0; i < data.length; i += 4)
        if (data[i] === 220 && data[i + 1] === 47) rows.add(Math.floor(i / 4 / canvas.width));
      return rows.size;
    });
    assert.ok(redRows > 40, 'both have a frame');
  });
});

test('search goes by words, and finds files and cores', () => {
  const trace = traceOf(attention.path);
  /** @param {string} query @param {Trace} within */
  const found = (query, within = trace) => {
    const search = new Search(within, query);
    return within.tracks.flatMap((track) =>
      [...track.shape.keys()]
        .filter((index) => search.has({track, index}))
        .map((index) => ({...within.shapeOf({track, index}), core: track.core})),
    );
  };
  assert.ok(trace.shapes.some((shape) => trace.sourceAt(shape).includes('constexpr')));
  assert.deepEqual(new Set(found('TEXP').map(({name}) => name)), new Set(['TEXP']));
  assert.deepEqual(new Set(found('cube_side.hpp').map(({core}) => core)), new Set(['core0.cubecore0']));
  assert.deepEqual(
    new Set(found('veccore1 load').map(({core, name}) => core + name)),
    new Set(['core0.veccore1TLOAD']),
  );
  assert.deepEqual(new Set(found('core1', traceOf(matmul.path)).map(({core}) => core)), new Set(['core1.cubecore0']));
});

for (const size of WINDOWS) {
  test(`at ${size.width} px a click shows its details, and a jump the search and the axis`, () =>
    withReport(
      attention.path,
      async (page) => {
        await page.locator('nav a[href="#timeline"]').click();
        await page.mouse.click(...(await pointAt(page, 0.1, 21 * 2 + 8)));
        assert.equal(await textOf(page, '#details h3'), 'TLOAD');
        assert.ok(await isInSight(page, '#details dl >> nth=0'));

        await page.locator('.listing .marked button').click();
        for (const part of ['#search', '#ruler', '#tracks', '#details h3'])
          assert.ok(await isInSight(page, part), part);
        assert.equal(await page.evaluate(() => document.activeElement?.id), 'tracks');
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      },
      size,
    ));
}

test("the verdict's lines are links, and Back undoes each", () =>
  withReport(attention.path, async (page) => {
    const link = page.locator('#verdict p.indented button').first();
    const [file, line] = ((await link.textContent()) ?? '').split(':');
    await link.click();
    assert.equal(await textOf(page, '.tabs [aria-pressed=true]'), file);
    assert.equal(await textOf(page, '.listing .marked button'), line);
    assert.ok(await isInSight(page, '.listing .marked'));
    // It is a caller's line, and has the time of the signal that it sends.
    assert.match(await textOf(page, '.listing .marked i'), /[1-9]/);
    await page.locator('.listing .marked button').click();
    assert.match(await textOf(page, '#details h3'), /ffts_cross_core_sync/);

    for (const place of ['.listing .marked', '.lead']) {
      await page.evaluate(() => new Promise((done) => (addEventListener('popstate', done), history.back())));
      assert.ok(await isInSight(page, place), place);
      assert.equal(await textOf(page, '#details h3'), 'Click a slice');
    }
  }));

test('the buffers follow the selection', () =>
  withReport(matmul.path, async (page) => {
    await page.fill('#search', 'core31 TMATMUL');
    await page.press('#search', 'Enter');
    assert.equal(await page.inputValue('#buffers select'), 'core31');
  }));

test('the page of a deadlock says nothing of the check that it made fail', async () => {
  const {path, summary} = fault('wait_without_set');
  assert.equal(summary.check?.status, 'fail');
  await withReport(path, async (page) => {
    assert.doesNotMatch((await textOf(page, '#verdict')) + (await textOf(page, '#findings')), /fail/);
  });
});

test("the source has a file whose only part is to call another's kernel code", async () => {
  const {path} = simulate(0, fileURLToPath(new URL('calling_kernel.cpp', import.meta.url)));
  await withReport(path, async (page) => {
    await page.locator('.tabs').getByRole('button', {name: 'calling_kernel.cpp'}).click();
    assert.match(await textOf(page, '.listing .ran'), /µs.*fill_and_wait\(\);|ns.*fill_and_wait\(\);/);
  });
});
