// Where the time goes: by pipe and reason, by core, by flag and by stage, and what more hardware would gain.
import {colourOf, stageColour} from './colours.js';
import {bar, card, el, swatch} from './dom.js';
import {counted, duration, figure, inWords, percent, share} from './format.js';
import {link} from './links.js';
import {inFlowOrder} from './summary.js';
import {exact, table} from './table.js';
/** @import {PipeTimes, Summary} from './summary.js' */
/** @import {View} from './view.js' */

/** @param {string} colour */
function hatched(colour) {
  return `repeating-linear-gradient(135deg,${colour}77 0 2px,${colour}22 2px 5px)`;
}

/** @param {string} pipe @param {PipeTimes} times @param {number} total */
function pipeRow(pipe, times, total) {
  const idle = Object.entries(times.idle_us ?? {})
    .filter(([, us]) => us > 0)
    .sort((a, b) => b[1] - a[1]);
  const held = times.stalls_us.unit_flag ?? 0;
  /** @param {string} what @param {number} us @param {string} colour */
  const part = (what, us, colour) => ({fraction: share(us, total), colour, title: `${what}: ${duration(us)}`});
  const parts = [
    part('working', times.busy_us - held, colourOf(pipe)),
    part('held by the unit flag', held, `${colourOf(pipe)}88`),
    ...idle
      .filter(([reason]) => !reason.startsWith('no_'))
      .map(([reason, us]) => part(inWords(reason), us, hatched(colourOf(reason)))),
  ];
  const reasons = idle
    .filter(([, us]) => share(us, total) >= 0.005)
    .map(([reason, us]) => `${inWords(reason)} ${percent(share(us, total))}`);
  return [
    swatch(colourOf(pipe), pipe),
    el('div', 'wide', bar(...parts), el('small', 'muted', reasons.join(' · '))),
    duration(times.busy_us),
    percent(share(times.busy_us, total)),
  ];
}

/** @param {Summary} summary */
export function pipesCard(summary) {
  const kinds = Object.entries(summary.cores ?? {});
  return (
    kinds.length > 0 &&
    card(
      'pipes',
      'Pipes',
      'solid is busy; hatched is waiting, by reason',
      ...kinds.map(([kind, {count, pipes}]) =>
        table(
          ['Pipe', `Mean of ${counted(count, `${kind} core`)}`, '#Busy', '#Share'],
          inFlowOrder(Object.keys(pipes)).map((pipe) => pipeRow(pipe, pipes[pipe], summary.time_us)),
        ),
      ),
    )
  );
}

/** @param {Summary} summary */
export function coresCard({per_core: cores = [], time_us: total}) {
  const pipes = inFlowOrder([...new Set(cores.flatMap((core) => Object.keys(core.busy_us)))]);
  const last = cores.reduce((latest, core) => (core.end_us > latest.end_us ? core : latest), cores[0]);
  /** @param {string} pipe @param {number | undefined} us */
  const cell = (pipe, us) =>
    us !== undefined &&
    el(
      'span',
      {
        class: 'heat',
        title: duration(us),
        style: `background:color-mix(in srgb,${colourOf(pipe)} ${Math.min(share(us, total), 1) * 65}%,transparent)`,
      },
      percent(share(us, total)),
    );
  return (
    cores.length > 0 &&
    card(
      'cores',
      'Cores',
      `${last.core} ends last; for each pipe, its busy share of the run`,
      table(
        ['Core', '#Blocks', '#Start', '#End', '#Works', ...pipes.map((pipe) => `#${pipe}`)],
        cores.map((core) => [
          core === last ? el('b', {class: 'last', title: 'It ends last'}, core.core) : core.core,
          figure(core.blocks),
          ...[core.start_us, core.end_us, core.time_us].map((us) => exact(us, duration(us))),
          ...pipes.map((pipe) => cell(pipe, core.busy_us[pipe])),
        ]),
      ),
    )
  );
}

/** @param {Summary} summary @param {View} view */
export function waitsCard({waits = [], time_us: total}, view) {
  const traced = new Set(view.trace.shapes.map((shape) => shape.name));
  return (
    waits.length > 0 &&
    card(
      'waits',
      'Waits',
      'for each flag and barrier, on a mean core',
      table(
        ['Sync', 'Pipe', '#Count', '#Time', ''],
        waits.map(({sync, core, pipe, count, us}) => [
          traced.has(sync) ? link(view, sync, () => view.goToFirst(sync)) : sync,
          `${pipe} (${core})`,
          figure(count),
          duration(us),
          bar({fraction: share(us, total), colour: colourOf(pipe)}),
        ]),
      ),
    )
  );
}

/** @param {Summary} summary @param {View} view */
export function stagesCard({stages = [], time_us: total}, view) {
  return (
    stages.length > 0 &&
    card(
      'stages',
      'Stages',
      'as the kernel names them',
      table(
        ['Stage', '#Busy', '#Critical', ''],
        stages.map(({name, busy_us: busy, critical_us: critical}) => [
          swatch(stageColour(view, name), name),
          duration(busy),
          duration(critical),
          bar({fraction: share(critical, total), colour: stageColour(view, name)}),
        ]),
      ),
    )
  );
}

/** @param {Summary} summary */
export function whatIfCard({what_if: trials = []}) {
  return (
    trials.length > 0 &&
    card(
      'what-if',
      'What if',
      'the run again, with one resource doubled',
      table(
        ['Doubled', '#Time', '#Gain', ''],
        trials.map(({resource, time_us: us, gain}) => [
          resource,
          duration(us),
          percent(gain),
          bar({fraction: share(gain, trials[0].gain), colour: colourOf(resource)}),
        ]),
      ),
    )
  );
}
