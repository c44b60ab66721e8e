// One row of pixels into which intervals are summed by how much of each pixel they cover. A thousand slices in a pixel
// thus cost no drawing call, and the pixel's strength is the share of its time that they fill.

export class Strip {
  #context = /** @type {CanvasRenderingContext2D} */ (document.createElement('canvas').getContext('2d'));
  #sums = new Float32Array(0); // red, green, blue and weight of each pixel
  #image = new ImageData(1, 1);
  #width = 0;
  #from = 0;
  #scale = 1;

  /** Empties it. @param {number} width in device pixels @param {number} from @param {number} to */
  start(width, from, to) {
    if (width !== this.#width) {
      this.#width = this.#context.canvas.width = width;
      this.#context.canvas.height = 1;
      this.#sums = new Float32Array(4 * width);
      this.#image = new ImageData(width, 1);
    }
    this.#sums.fill(0);
    this.#from = from;
    this.#scale = width / (to - from);
  }

  /**
   * @param {number} begin @param {number} end @param {number} rgb @param {number} opacity
   * @param {number} leastWidth in pixels
   */
  add(begin, end, rgb, opacity, leastWidth = 0) {
    let left = (begin - this.#from) * this.#scale;
    let right = (end - this.#from) * this.#scale;
    if (right < left + leastWidth) right = left + leastWidth;
    if (left < 0) left = 0;
    if (right > this.#width) right = this.#width;
    const sums = this.#sums;
    for (let x = left | 0; left < right; left = ++x) {
      const weight = ((right < x + 1 ? right : x + 1) - left) * opacity;
      sums[4 * x] += weight * (rgb >> 16);
      sums[4 * x + 1] += weight * ((rgb >> 8) & 255);
      sums[4 * x + 2] += weight * (rgb & 255);
      sums[4 * x + 3] += weight;
    }
  }

  /**
   * @param {CanvasRenderingContext2D} target @param {number} x
   * @param {number} y @param {number} width @param {number} height
   */
  stretchOnto(target, x, y, width, height) {
    const sums = this.#sums;
    const {data} = this.#image;
    for (let i = 0; i < sums.length; i += 4) {
      const weight = sums[i + 3];
      data[i + 3] = 255 * weight;
      if (weight === 0) continue;
      data[i] = sums[i] / weight;
      data[i + 1] = sums[i + 1] / weight;
      data[i + 2] = sums[i + 2] / weight;
    }
    this.#context.putImageData(this.#image, 0, 0);
    target.imageSmoothingEnabled = false;
    target.drawImage(this.#context.canvas, x, y, width, height);
  }
}
