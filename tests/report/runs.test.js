// The page on what real runs write.
import assert from 'node:assert/strict';
import {after, test} from 'node:test';
import {fileURLToPath} from 'node:url';
import {cleanUp, simulate, textOf, withReport} from './browser.js';

after(cleanUp);

test('flash attention fills every part of the page', async () => {
  const {path, summary} = simulate(0, 'fa');
  await withReport(path, async (page) => {
    assert.equal(await textOf(page, '.lead'), summary.verdict?.lines[0]);
    assert.equal(await textOf(page, '.headline b'), `${summary.time_us.toFixed(2)} µs`);
    assert.equal(await page.locator('#cores tbody tr').count(), 3);
    assert.equal(await page.locator('#waits tbody tr').count(), summary.waits?.length);
    assert.equal(await page.locator('.finding').count(), summary.findings?.length);
    assert.match(await textOf(page, '#pipes'), /cross core \d+%/);
    assert.match(await textOf(page, '#roofline figure'), /L2, .* TFLOPS at .* FLOP\/B/);
    assert.match((await page.getAttribute('#buffer-map', 'aria-label')) ?? '', /L1 .*L0A .*L0B .*L0C .*UB vec1/);
    assert.doesNotMatch(await textOf(page, 'main'), /NaN|undefined|Infinity/);

    await page.click('#pathLit');
    await page.locator('.listing .marked button').click();
    assert.ok((await textOf(page, '#details')).includes(`:${summary.critical_path?.find(({line}) => line > 0)?.line}`));
    await page.locator('#waits tbody button').first().click();
    assert.equal(await textOf(page, '#details h3'), summary.waits?.[0].sync);
  });
});

test("a deadlock's waits come before the timeline, and lead into it", async () => {
  const {path} = simulate(1, fileURLToPath(new URL('../faults/wait_without_set.cpp', import.meta.url)));
  await withReport(path, async (page) => {
    assert.equal(await page.locator('.urgent + #timeline').count(), 1);
    assert.equal(await textOf(page, '.finding.error .badge'), 'deadlock');
    await page.locator('#unfinished').getByRole('button', {name: 'PIPE_MTE2'}).first().click();
    assert.match(await textOf(page, '#details'), /wait_flag\(PIPE_MTE2, PIPE_V, EVENT_ID1\);.*never ends/);
    assert.doesNotMatch(await textOf(page, 'main'), /NaN|undefined|Infinity/);
  });
});

test('a vector function shows what bounds it, and the time of each line', async () => {
  const {path} = simulate(0, 'softmax', '--style', 'registers', '--chip', '950');
  await withReport(path, async (page) => {
    await page.fill('#search', 'vector function');
    await page.press('#search', 'Enter');
    assert.match(await textOf(page, '#details'), /Bound by .*register_kernel.cpp.*\d+ vexpdif x 16: \d\d/s);
  });
});
