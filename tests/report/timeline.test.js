// The page on timelines whose every slice is known; sample_report.cpp describes them.
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {after, test} from 'node:test';
import {liveRanges, peakBytes} from '../../traces/report/page/live_ranges.js';
import {Trace} from '../../traces/report/page/trace.js';
import {cleanUp, pixelAt, pointAt, sampleReport, textOf, withReport} from './browser.js';
/** @import {Page} from 'playwright-core' */

after(cleanUp);

const [RULER, MTE2, VECTOR] = [10, 23, 44]; // heights on their canvases, clear of the labels
const fourTurns = sampleReport('4', 'k');

/** @param {Page} page @param {number} from @param {number} to in cycles; a pixel is about 4 */
async function expectRange(page, from, to) {
  const text = await textOf(page, '#range');
  const shown = (text.replaceAll(',', '').match(/\d+/g) ?? []).map(Number);
  assert.ok(Math.abs(shown[0] - from) < 10 && Math.abs(shown[1] - to) < 10, `${text}, not ${from} to ${to}`);
}

/** @param {Page} page @param {[number, number]} from @param {[number, number]} to */
async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, {steps: 2});
  await page.mouse.up();
}

test('zoom and pan move the time, and stop at the ends of the run', () =>
  withReport(fourTurns, async (page) => {
    await expectRange(page, 0, 4000);
    await page.getByTitle('Zoom in').click();
    await expectRange(page, 1000, 3000);
    await drag(page, await pointAt(page, 0.5, MTE2), await pointAt(page, 0.25, MTE2));
    await expectRange(page, 1500, 3500);
    await page.keyboard.press('a');
    await expectRange(page, 1300, 3300);
    await drag(page, await pointAt(page, 0.9, MTE2), await pointAt(page, 0.1, MTE2));
    await expectRange(page, 2000, 4000);
    await page.keyboard.press('0');
    await page.mouse.move(...(await pointAt(page, 0.25, MTE2)));
    await page.keyboard.down('Control');
    await page.mouse.wheel(0, -50);
    await page.keyboard.up('Control');
    await page.waitForFunction(() => !document.getElementById('range')?.textContent?.startsWith('cycles 0 '));
    await expectRange(page, 1000 - 1000 * Math.exp(-0.5), 1000 + 3000 * Math.exp(-0.5));
    await page.getByTitle('Show the whole run').click();
    await drag(page, await pointAt(page, 0.75, RULER, '#ruler'), await pointAt(page, 0.5, RULER, '#ruler'));
    await expectRange(page, 2000, 3000);
  }));

test('a click shows the line, the operands and the waker', () =>
  withReport(fourTurns, async (page) => {
    await page.mouse.click(...(await pointAt(page, 1700 / 4000, VECTOR)));
    assert.match(await textOf(page, '#details'), /^TADD.*cycle 1,400.*600 cycles.*TADD\(b, a, a\);.*tile b.*tile a/);
    await page.mouse.click(...(await pointAt(page, 1200 / 4000, VECTOR)));
    assert.match(await textOf(page, '#details'), /^wait_flag.*Waited 0.40 µs.*set_flag.*mte2 of.*AfterTLOAD/);
    await page.locator('#details').getByRole('button', {name: 'set_flag'}).click();
    assert.match(await textOf(page, '#details'), /^set_flag.*cycle 1,400/);
    await page.locator('#details').getByRole('button', {name: ':2'}).click();
    assert.equal(await textOf(page, '.marked .code'), 'set_flag();');
  }));

test('search counts, dims the rest, and steps round the matches', () =>
  withReport(fourTurns, async (page) => {
    await page.fill('#search', 'tadd');
    assert.equal(await textOf(page, '#matches'), '4 slices');
    assert.equal((await pixelAt(page, 700 / 4000, VECTOR))[3], 255);
    assert.ok((await pixelAt(page, 200 / 4000, MTE2))[3] < 100);
    for (const [key, cycle] of [
      ['Enter', '400'],
      ['Enter', '1,400'],
      ['Shift+Enter', '400'],
      ['Shift+Enter', '3,400'],
    ]) {
      await page.press('#search', key);
      assert.match(await textOf(page, '#details'), new RegExp(`^TADD.*cycle ${cycle}Length`));
    }
    await page.press('#tracks', 'Escape');
    for (const [query, count] of [
      ['tile a', 8],
      [':3', 4],
      ['TEXP', 0],
    ]) {
      await page.fill('#search', String(query));
      assert.equal(await textOf(page, '#matches'), `${count} slices`);
    }
  }));

test('a matching wait or signal stands out, and the search says which match is selected', () =>
  withReport(fourTurns, async (page) => {
    const blue = [31, 95, 208, 255];
    await page.fill('#search', 'wait_flag');
    assert.deepEqual(await pixelAt(page, 1390 / 4000, VECTOR), blue);
    await page.fill('#search', 'set_flag');
    assert.deepEqual(await pixelAt(page, 1406 / 4000, MTE2), blue);
    await page.press('#search', 'Enter');
    await page.press('#search', 'Enter');
    assert.equal(await textOf(page, '#matches'), '2 of 4 slices');
  }));

test('keys select slices, and the timeline shows that it has them', () =>
  withReport(fourTurns, async (page) => {
    await page.focus('#tracks');
    assert.equal(await page.locator('#tracks').evaluate((canvas) => getComputedStyle(canvas).outlineStyle), 'solid');
    for (const [key, shown] of [
      ['ArrowRight', 'TLOAD.*cycle 0'],
      ['ArrowDown', 'wait_flag.*cycle 0'],
      ['ArrowRight', 'TADD.*cycle 400'],
      ['ArrowRight', 'wait_flag.*cycle 1,000'],
      ['ArrowUp', 'TLOAD.*cycle 1,000'],
      ['ArrowLeft', 'set_flag.*cycle 400'],
    ]) {
      await page.keyboard.press(key);
      assert.match(await textOf(page, '#details'), new RegExp(`^${shown}[A-Z]`), key);
    }
  }));

test('lighting the path dims only what is off it', () =>
  withReport(fourTurns, async (page) => {
    const workAndWait = async () => [await pixelAt(page, 700 / 4000, VECTOR), await pixelAt(page, 200 / 4000, VECTOR)];
    const [work, wait] = await workAndWait();
    await page.click('#pathLit');
    const [litWork, litWait] = await workAndWait();
    assert.deepEqual(litWork, work);
    assert.ok(litWait[0] > wait[0] + 10);
  }));

test('data is live from its write to its last read', async () => {
  const packed = /id="timeline-data">([^<]*)</.exec(readFileSync(fourTurns, 'utf8'))?.[1] ?? '';
  const ranges = liveRanges(new Trace(JSON.parse(packed)), 'core0.veccore0', 'UB');
  assert.equal(ranges.length, 8);
  assert.deepEqual(
    ranges.slice(0, 2).map(({first, end, from, to}) => [first, end, from, to]),
    [
      [0, 1024, 0, 1000],
      [4096, 6144, 400, 1000],
    ],
  );
  assert.equal(peakBytes(ranges), 3072);
  await withReport(fourTurns, async (page) => {
    assert.equal(
      await page.getAttribute('#buffer-map', 'aria-label'),
      'UB vec0 peak 3 KiB, addresses up to 6 KiB, the highest in use, of 8 KiB',
    );
    await page.mouse.click(...(await pointAt(page, 1700 / 4000, 74, '#buffer-map')));
    assert.match(await textOf(page, '#details'), /^TLOAD.*cycle 1,000/);
  });
});

test('among 200,000 slices a pixel shows how busy its time is', () =>
  withReport(sampleReport('50000', 'k'), async (page) => {
    assert.match(await textOf(page, '#timeline h2'), /200,000 slices/);
    const opacity = (await pixelAt(page, 0.53, MTE2))[3] / 255;
    assert.ok(Math.abs(opacity - 0.4) < 0.02, `opacity ${opacity}`);
  }));

test("users' text stays text", async () => {
  const text = `</script><!--<script>alert(1)</script><img src=x onerror=alert(2)>"'\\&amp;\u2028@x@`;
  const shown = `${text}\ufffd`;
  const path = sampleReport('4', text);
  assert.doesNotThrow(() => new TextDecoder('utf-8', {fatal: true}).decode(readFileSync(path)));
  await withReport(path, async (page) => {
    assert.equal(await textOf(page, 'h1'), `${shown} on ${shown}`);
    await page.mouse.click(...(await pointAt(page, 200 / 4000, MTE2)));
    for (const selector of ['.lead', '.note', '.site code', '.operand:last-of-type']) {
      assert.equal(await textOf(page, selector), shown, selector);
    }
    assert.equal(await textOf(page, '#details pre'), `TLOAD(a, in);  // ${shown}`);
    assert.equal(await page.locator('img').count(), 0);
    assert.equal(await page.locator('script').count(), 3);
  });
});

test('an empty run says so', () =>
  withReport(sampleReport('0', 'k'), async (page) => {
    assert.match(await textOf(page, '#timeline'), /No instruction was traced/);
    assert.doesNotMatch(await textOf(page, 'main'), /NaN|undefined|Infinity/);
  }));
