// The time axis, with the critical path under it. A drag along it zooms to that time.
import {colourOf, rgbOf} from './colours.js';
import {GUTTER, Plot} from './plot.js';
import {Strip} from './strip.js';
import {touching} from './trace.js';
/** @import {View} from './view.js' */

/** Round times about 100 pixels apart. @param {Plot} plot */
export function ticksOf({view, width}) {
  const {trace} = view;
  const rough = (trace.us(view.span) * 100) / width;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power >= rough * 0.8) ?? 10);
  const decimals = Math.max(0, Math.ceil(-Math.log10(step) - 1e-9));
  const ticks = [];
  for (let i = Math.ceil(trace.us(view.from) / step); i * step <= trace.us(view.to); ++i) {
    ticks.push({time: i * step * trace.clockMhz, label: `${(i * step).toFixed(decimals)} µs`});
  }
  return ticks;
}

/** @param {View} view */
export function ruler(view) {
  const {critical} = view.trace;
  const colours = Int32Array.from(critical.track, (_, span) => rgbOf(colourOf(view.trace.partOf(span))));
  const strip = new Strip();
  /** @type {[number, number] | null} */
  let dragged = null;

  const plot = new Plot(view, 'ruler', 'The time axis and the critical path', () => {
    const {theme} = plot;
    for (const {time, label} of ticksOf(plot)) {
      const x = Math.round(plot.xOf(time));
      plot.fill(theme.line, x, 3, 1, plot.height);
      if (x < GUTTER + plot.width - 7 * label.length) plot.write(label, x + 5, 11, theme.muted);
    }
    if (critical.track.length > 0) plot.write('critical path', 8, 31, theme.ink, '600 11px');
    strip.start(plot.deviceWidth, view.from, view.to);
    const [first, last] = touching(critical, view.from, view.to);
    for (let i = first; i < last; ++i) strip.add(critical.begin[i], critical.end[i], colours[i], 1);
    strip.stretchOnto(plot.context, GUTTER, 25, plot.width, 11);
    if (dragged) plot.fill(`${theme.ink}33`, dragged[0], 0, dragged[1] - dragged[0], plot.height);
  });

  const {canvas} = plot;
  canvas.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    dragged = [event.offsetX, event.offsetX];
  });
  canvas.addEventListener('pointermove', (event) => {
    if (!dragged) return;
    dragged[1] = event.offsetX;
    view.repaint();
  });
  canvas.addEventListener('lostpointercapture', () => {
    if (dragged && Math.abs(dragged[1] - dragged[0]) > 4) {
      const [from, to] = dragged.map((x) => plot.timeAt(x)).sort((a, b) => a - b);
      view.show(from, to - from);
    }
    dragged = null;
    view.repaint();
  });
  return canvas;
}
