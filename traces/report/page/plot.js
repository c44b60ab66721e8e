// A canvas with the view's time along it and labels on its left, and the gestures that move that time.
import {currentTheme} from './colours.js';
import {el} from './dom.js';
/** @import {SliceRef} from './trace.js' */
/** @import {View} from './view.js' */

/** @typedef {{slice: SliceRef, text: string}} Hit */

export const GUTTER = 132;
const CLICK_SLOP = 4;

export class Plot {
  theme = currentTheme();
  width = 1; // of the time axis
  height = 0;
  #inSight = true;

  /** @param {View} view @param {string} id @param {string} description @param {() => void} paint */
  constructor(view, id, description, paint) {
    this.view = view;
    this.canvas = el('canvas', {id, role: 'img', 'aria-label': description, tabindex: 0});
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
    view.on('paint', () => {
      if (!this.#inSight) return;
      this.#clear();
      paint();
    });
    new ResizeObserver(() => view.repaint()).observe(this.canvas);
    new IntersectionObserver((entries) => {
      this.#inSight = entries[entries.length - 1].isIntersecting;
      view.repaint();
    }).observe(this.canvas);
    this.canvas.addEventListener('wheel', (event) => this.#onWheel(event), {passive: false});
    this.canvas.addEventListener('keydown', (event) => this.#onKey(event));
  }

  get deviceWidth() {
    return Math.ceil(this.width * devicePixelRatio);
  }

  /** @param {number} time @returns {number} no further than just outside the axis */
  xOf(time) {
    return GUTTER + Math.min(Math.max(((time - this.view.from) / this.view.span) * this.width, -4), this.width + 4);
  }

  /** @param {number} x */
  timeAt(x) {
    return this.view.timeAt((x - GUTTER) / this.width);
  }

  /** @param {string} text @param {number} x @param {number} y @param {string} colour @param {string} size */
  write(text, x, y, colour, size = '11px') {
    this.context.font = `${size} ${this.theme.font}`;
    this.context.fillStyle = colour;
    this.context.fillText(text, x, y);
  }

  /** @param {string} colour @param {number} x @param {number} y @param {number} width @param {number} height */
  fill(colour, x, y, width, height) {
    this.context.fillStyle = colour;
    this.context.fillRect(x, y, width, height);
  }

  /** Paints without spilling onto the labels. @param {() => void} paint */
  withinAxis(paint) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(GUTTER, 0, this.width, this.height);
    this.context.clip();
    paint();
    this.context.restore();
  }

  /** A drag pans, a click selects, a double click zooms. @param {(x: number, y: number) => Hit | null} hitAt */
  followPointer(hitAt) {
    const {canvas, view} = this;
    const tip = document.body.appendChild(el('div', 'tip'));
    /** @type {{x: number, from: number, dragged: boolean} | null} */
    let press = null;
    /** @param {MouseEvent} event */
    const hitOf = (event) => (event.offsetX < GUTTER ? null : hitAt(event.offsetX, event.offsetY));
    canvas.addEventListener('pointerdown', (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      press = {x: event.clientX, from: view.from, dragged: false};
    });
    canvas.addEventListener('pointermove', (event) => {
      if (press && Math.abs(event.clientX - press.x) > CLICK_SLOP) press.dragged = true;
      if (press?.dragged) view.show(press.from - ((event.clientX - press.x) / this.width) * view.span, view.span);
      const hit = press ? null : hitOf(event);
      canvas.style.cursor = press?.dragged ? 'grabbing' : hit ? 'pointer' : 'grab';
      tip.textContent = hit?.text ?? '';
      if (!hit) return;
      tip.style.left = `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20)}px`;
      tip.style.top = `${event.clientY + 16}px`;
    });
    canvas.addEventListener('pointerup', (event) => {
      if (press && !press.dragged) view.select(hitOf(event)?.slice ?? null);
      press = null;
    });
    canvas.addEventListener('pointercancel', () => (press = null));
    for (const type of ['pointerleave', 'wheel'])
      canvas.addEventListener(type, () => tip.replaceChildren(), {passive: true});
    canvas.addEventListener('dblclick', () => view.selected && view.zoomTo(view.selected));
  }

  #clear() {
    const {canvas, context} = this;
    this.theme = currentTheme();
    this.width = Math.max(canvas.clientWidth - GUTTER, 1);
    this.height = canvas.clientHeight;
    const [width, height] = [canvas.clientWidth, this.height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, canvas.clientWidth, this.height);
    context.textBaseline = 'middle';
  }

  /**
   * A plain turn of the wheel is left to scroll the page. A pinch comes with the control key.
   * @param {WheelEvent} event
   */
  #onWheel(event) {
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (event.ctrlKey || event.metaKey) {
      const turn = Math.max(-50, Math.min(event.deltaY * pixels, 50));
      this.view.zoom(Math.exp(-turn / 100), Math.max(event.offsetX - GUTTER, 0) / this.width);
    } else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.view.pan(((event.deltaX || event.deltaY) * pixels) / this.width);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const {view} = this;
    switch (event.key) {
      case 'w':
      case '+':
      case '=':
        view.zoom(1.4);
        break;
      case 's':
      case '-':
        view.zoom(1 / 1.4);
        break;
      case 'a':
        view.pan(-0.1);
        break;
      case 'd':
        view.pan(0.1);
        break;
      case 'ArrowLeft':
      case 'ArrowRight':
        view.stepSelection(event.key === 'ArrowLeft' ? -1 : 1, 0);
        break;
      case 'ArrowUp':
      case 'ArrowDown':
        view.stepSelection(0, event.key === 'ArrowUp' ? -1 : 1);
        break;
      case 'Enter':
        if (view.selected) view.zoomTo(view.selected);
        break;
      case '0':
        view.showAll();
        break;
      case 'Escape':
        view.select(null);
        break;
      default:
        return;
    }
    event.preventDefault();
  }
}
