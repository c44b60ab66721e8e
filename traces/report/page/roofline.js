// The run against the limits of the whole chip.
import {colourOf} from './colours.js';
import {bar, card, el, svg, swatch} from './dom.js';
import {byteSize, duration, figure, percent, share} from './format.js';
import {table} from './table.js';
/** @import {Roofline, Summary} from './summary.js' */

/** @typedef {{name: string, bytes: number, gbPerS: number, colour: string}} MemoryRoof */

/** Whole decades round the values. @param {number[]} values @param {number} start @param {number} stop in pixels */
function logAxis(values, start, stop) {
  const low = Math.floor(Math.log10(Math.min(...values) / 1.5));
  const high = Math.ceil(Math.log10(Math.max(...values) * 1.5));
  return {
    decades: Array.from({length: high - low + 1}, (_, i) => 10 ** (low + i)),
    at: (/** @type {number} */ value) => start + ((Math.log10(value) - low) / (high - low)) * (stop - start),
  };
}

/** @param {Roofline} roofline @param {MemoryRoof[]} roofs @param {number} us */
function rooflineChart({flops, peak_tflops: peak}, roofs, us) {
  const [left, right, top, bottom] = [56, 545, 12, 250];
  const tflops = flops / us / 1e6;
  const used = roofs.filter(({bytes}) => bytes > 0);
  /** @param {MemoryRoof} roof */
  const ridgeOf = (roof) => (peak * 1000) / roof.gbPerS;
  const x = logAxis(
    [...roofs.flatMap((roof) => [ridgeOf(roof) / 4, ridgeOf(roof) * 2]), ...used.map(({bytes}) => flops / bytes)],
    left,
    right,
  );
  const y = logAxis([peak, peak / 10, tflops], bottom, top);
  /** @param {string} text @param {number} atX @param {number} atY @param {string} anchor @param {string} style */
  const label = (text, atX, atY, anchor, style = '') =>
    svg('text', {x: atX, y: atY, 'text-anchor': anchor, style}, text);

  const chart = svg(
    'svg',
    {viewBox: '0 0 570 288', role: 'img', 'aria-label': 'Roofline'},
    ...x.decades.flatMap((value) => [
      svg('path', {class: 'grid', d: `M${x.at(value)} ${top}V${bottom}`}),
      label(figure(value), x.at(value), bottom + 15, 'middle'),
    ]),
    ...y.decades.flatMap((value) => [
      svg('path', {class: 'grid', d: `M${left} ${y.at(value)}H${right}`}),
      label(figure(value), left - 6, y.at(value) + 4, 'end'),
    ]),
    label('FLOP per byte', (left + right) / 2, bottom + 33, 'middle'),
    svg('g', {transform: 'rotate(-90)'}, label('TFLOPS', -(top + bottom) / 2, 12, 'middle')),
    svg('path', {
      class: 'roof',
      stroke: colourOf('cube'),
      d: `M${x.at(Math.min(...roofs.map(ridgeOf)))} ${y.at(peak)}H${right}`,
    }),
    label(`cube ${figure(peak)} TFLOPS`, right - 4, y.at(peak) - 7, 'end', `fill:${colourOf('cube')}`),
  );
  for (const roof of roofs) {
    const start = Math.max(x.decades[0], (y.decades[0] * 1000) / roof.gbPerS);
    const d = `M${x.at(start)} ${y.at((start * roof.gbPerS) / 1000)}L${x.at(ridgeOf(roof))} ${y.at(peak)}`;
    chart.append(svg('path', {class: 'roof', stroke: roof.colour, d}));
  }
  for (const {bytes, colour} of used)
    chart.append(svg('circle', {cx: x.at(flops / bytes), cy: y.at(tflops), r: 5.5, fill: colour}));
  const legend = roofs.map(({name, bytes, gbPerS, colour}) =>
    swatch(
      colour,
      `${name}, ${figure(gbPerS)} GB/s`,
      bytes > 0 && `: ${figure(tflops)} TFLOPS at ${figure(flops / bytes)} FLOP/B`,
    ),
  );
  return el('figure', {}, chart, el('figcaption', 'legend', ...legend));
}

/** @param {Summary} summary */
export function rooflineCard({roofline, time_us: total}) {
  if (!roofline || total <= 0) return null;
  const roofs = [
    {name: 'L2', bytes: roofline.gm_bytes, gbPerS: roofline.l2_gb_per_s, colour: colourOf('mte2')},
    {name: 'HBM', bytes: roofline.hbm_bytes, gbPerS: roofline.hbm_gb_per_s, colour: colourOf('fixpipe')},
  ];
  /** @param {string} name @param {string} work @param {number} us @param {string} colour */
  const row = (name, work, us, colour) => [
    name,
    work,
    duration(us),
    percent(share(us, total)),
    bar({fraction: share(us, total), colour}),
  ];
  return card(
    'roofline',
    'Roofline',
    `the whole chip needs at least ${duration(roofline.floor_us)}`,
    roofline.flops > 0
      ? rooflineChart(roofline, roofs, total)
      : el('p', 'muted', 'The run has no matrix products, so only the limits of memory apply.'),
    table(
      ['Roof', '#Work', '#Least time', '#Of the run', ''],
      [
        row(
          'cube',
          `${figure(roofline.flops / 1e9)} GFLOP`,
          share(roofline.flops / 1e6, roofline.peak_tflops),
          colourOf('cube'),
        ),
        ...roofs.map(({name, bytes, gbPerS, colour}) =>
          row(name, byteSize(bytes), share(bytes / 1000, gbPerS), colour),
        ),
      ],
    ),
  );
}
