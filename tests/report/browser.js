// Makes reports, and opens them in the headless browser that BROWSER names.
import assert from 'node:assert/strict';
import {execFileSync, spawnSync} from 'node:child_process';
import {mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {pathToFileURL} from 'node:url';
import {chromium, firefox} from 'playwright-core';
/** @import {Page} from 'playwright-core' */
/** @import {Summary} from '../../traces/report/page/summary.js' */

const scratch = mkdtempSync(join(tmpdir(), 'ascsim-report-'));
const executablePath = setting('BROWSER_PATH');
const isFirefox = setting('BROWSER') === 'firefox';
// That channel drives an ordinary Firefox, and not Playwright's own build of it. Playwright's version is pinned, as
// later ones send commands that Firefox ESR lacks.
const browser = await (isFirefox
  ? firefox.launch({executablePath, channel: 'moz-firefox'})
  : chromium.launch({executablePath, args: ['--disable-gpu', '--disable-quic']}));

export async function cleanUp() {
  await browser.close();
  rmSync(scratch, {recursive: true});
}

/** @param {string} name */
function setting(name) {
  return process.env[name] ?? assert.fail(`${name} is not set; run this test through ctest`);
}

/** @param {string[]} words for sample_report @returns {string} the report's path */
export function sampleReport(...words) {
  const path = join(mkdtempSync(join(scratch, 'sample-')), 'report.html');
  writeFileSync(path, execFileSync(setting('SAMPLE_REPORT'), words, {maxBuffer: 1 << 28}));
  return path;
}

/** @param {number} status the exit status that is expected @param {string[]} words after `ascsim run` */
export function simulate(status, ...words) {
  const out = mkdtempSync(join(scratch, 'run-'));
  const env = {...process.env, XDG_CACHE_HOME: scratch};
  const run = spawnSync(setting('ASCSIM'), ['run', ...words, '--out', out], {encoding: 'utf8', env});
  assert.equal(run.status, status, run.stderr);
  /** @type {Summary} */
  const summary = JSON.parse(readFileSync(join(out, 'summary.json'), 'utf8'));
  return {path: join(out, 'report.html'), summary};
}

/**
 * Fails if the page logs anything, opens a dialog, or asks for anything but itself.
 * @param {string} path @param {(page: Page) => Promise<void>} use
 */
export async function withReport(path, use, viewport = {width: 1400, height: 1000}) {
  const url = pathToFileURL(path).href;
  const page = await browser.newPage({viewport});
  /** @type {string[]} */
  const faults = [];
  page.on('console', (message) => message.text().includes('willReadFrequently') || faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(String(error.stack)));
  page.on('request', (request) => request.url() === url || faults.push(`request for ${request.url()}`));
  page.on('dialog', (dialog) => {
    faults.push(`dialog ${dialog.message()}`);
    void dialog.dismiss();
  });
  try {
    await page.goto(url);
    await painted(page);
    assert.deepEqual(faults, []);
    await use(page);
    await painted(page);
    assert.deepEqual(faults, []);
  } finally {
    await page.close();
  }
}

/** @param {Page} page */
export async function painted(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

/** @param {Page} page @param {string} selector */
export async function textOf(page, selector) {
  await painted(page);
  return (await page.locator(selector).first().textContent()) ?? '';
}

export const GUTTER = 132;

/**
 * @param {Page} page @param {number} fraction of the time axis @param {number} y @returns {Promise<[number, number]>}
 */
export async function pointAt(page, fraction, y, canvas = '#tracks') {
  const box = (await page.locator(canvas).boundingBox()) ?? assert.fail(`no ${canvas}`);
  return [box.x + GUTTER + fraction * (box.width - GUTTER), box.y + y];
}

/** @param {Page} page @param {number} fraction @param {number} y @returns {Promise<number[]>} RGBA */
export async function pixelAt(page, fraction, y, canvas = '#tracks') {
  await painted(page);
  return page.locator(canvas).evaluate(
    (element, at) => {
      const drawn = /** @type {HTMLCanvasElement} */ (element);
      const x = at.gutter + at.fraction * (drawn.width - at.gutter);
      return [...(drawn.getContext('2d')?.getImageData(x, at.y, 1, 1).data ?? [])];
    },
    {fraction, y, gutter: GUTTER},
  );
}
