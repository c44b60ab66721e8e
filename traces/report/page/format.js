// Figures and places as people read them.

/** @param {number} value @param {number} digits */
export function figure(value, digits = 3) {
  return value.toLocaleString(
    'en',
    Math.abs(value) >= 10 ** digits ? {maximumFractionDigits: 0} : {maximumSignificantDigits: digits},
  );
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} us */
export function duration(us) {
  if (us >= 10000) return `${(us / 1000).toFixed(2)} ms`;
  return us >= 0.1 || us === 0 ? `${us.toFixed(2)} µs` : `${figure(us * 1000)} ns`;
}

/** @param {number} bytes */
export function byteSize(bytes) {
  const units = ['B', 'KiB', 'MiB', 'GiB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${figure(bytes / 1024 ** power)} ${units[power]}`;
}

/** @param {number} part @param {number} whole */
export function share(part, whole) {
  return whole > 0 ? part / whole : 0;
}

/** @param {number} fraction */
export function percent(fraction) {
  return `${(fraction * 100).toFixed(fraction !== 0 && Math.abs(fraction) < 0.095 ? 1 : 0)}%`;
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** @param {string} key of the summary, such as `flag_from_mte2` */
export function inWords(key) {
  return key.replaceAll('_', ' ');
}
