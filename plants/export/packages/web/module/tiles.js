// ---- Where plants stand

// As shares of its draw distance: each plant is gone somewhere in this span, and has shrunk over the last stretch.
const FIRST_GONE = 0.62, LAST_GONE = 0.98, SHRINKING = 0.2;
const BLEND = 0.07;  // the share of a level's distance over which it dissolves into the next
const CASTING = 40;  // a plant casts no shadow from further than this many times its radius
const CELLS = 8;  // along a tile's side. They are culled before their plants are
const PLANT_BYTES = 48;

// One layer's plants in one square. Its file has each variant's translations, rotations, scales and ids in turn.
class Tile {
  arrival = null;
  #cells = [];

  constructor(layer, { file, box, counts }, address) {
    Object.assign(this, { layer, counts, address: address(file), reach: layer.drawDistance || Infinity });
    this.feet = new THREE.Box3(new THREE.Vector3(...box[0]), new THREE.Vector3(...box[1]));
    this.margin = Math.max(...layer.variants.map(({ centre, radius }) => Math.hypot(...centre) + radius));
  }

  fetch() {
    const arrival = fetched(this.address).then((response) => response.arrayBuffer()).then((bytes) => {
      if (this.arrival === arrival) this.#cells = this.#cellsOf(bytes);
    });
    return (this.arrival = arrival);
  }

  drop() {
    this.arrival = null;
    this.#cells = [];
  }

  // Adds each plant that is seen, or whose shadow may be, to the batch of its level of detail.
  draw({ eye, frustum, detail, shadowDistance }) {
    const ball = new THREE.Sphere();
    for (const { box, runs, largest } of this.#cells) {
      const nearest = box.distanceToPoint(eye), inView = frustum.intersectsBox(box);
      if (nearest > this.reach || (!inView && nearest > Math.min(shadowDistance, CASTING * largest))) continue;
      for (const { plants, rows } of runs) {
        const { levels, switches } = plants.variant;
        for (const row of rows) {
          const scale = plants.scales[3 * row], size = this.#size(plants, row, eye);
          if (size < 0.05) continue;
          const away = plants.sphere(row, ball).center.distanceTo(eye);
          const casts = Math.max(away - ball.radius, 0) < Math.min(shadowDistance, CASTING * ball.radius);
          const seen = inView && frustum.intersectsSphere(ball);
          if (!seen && !casts) continue;
          const distance = away / (scale * detail);
          let level = 0;
          while (distance >= switches[level]) level++;
          // Just short of a switch it is drawn at both levels, each in the pixels that the other leaves.
          const left = level < switches.length ? (1 - distance / switches[level]) / BLEND : 1;
          levels[level].put(plants, row, size, Math.min(left, 1), seen, casts);
          if (left < 1) levels[level + 1].put(plants, row, size, left - 1, seen, casts);
        }
      }
    }
  }

  // The plants that a ray passes close to, as large as they are for this eye.
  *along(ray, eye) {
    const ball = new THREE.Sphere();
    for (const { box, runs } of this.#cells) {
      for (const { plants, rows } of ray.intersectsBox(box) ? runs : []) {
        const { species, variant, levels } = plants.variant;
        for (const row of rows) {
          const size = this.#size(plants, row, eye);
          if (size < 0.05 || !ray.intersectsSphere(plants.sphere(row, ball))) continue;
          const matrix = new THREE.Matrix4();
          plants.writeMatrix(row, size, matrix.elements, 0);
          const plant = { node: this.layer.node, species, variant, id: String(plants.ids[row]) };
          yield { plant, matrix, meshes: levels[0].children };
        }
      }
    }
  }

  #size({ feet, idParts }, row, eye) {
    const x = feet[3 * row] - eye.x, y = feet[3 * row + 1] - eye.y, z = feet[3 * row + 2] - eye.z;
    const chance = (Math.imul(idParts[2 * row] ^ idParts[2 * row + 1], 0x9e3779b1) >>> 0) / 2 ** 32;
    const gone = FIRST_GONE + (LAST_GONE - FIRST_GONE) * chance;
    return Math.min((gone - Math.sqrt(x * x + y * y + z * z) / this.reach) / SHRINKING, 1);
  }

  #cellsOf(bytes) {
    if (bytes.byteLength !== PLANT_BYTES * this.counts.reduce((sum, count) => sum + count)) {
      throw new Error(`${this.address} is not from the same export as plants.json. Reload without the cache.`);
    }
    const cells = new Map(), ball = new THREE.Sphere(), box = new THREE.Box3(), { min, max } = this.feet;
    const side = Math.max(max.x - min.x, max.z - min.z, 1) * 1.01 / CELLS;
    let start = 0;
    this.counts.forEach((count, number) => {
      const plants = new Placements(this.layer.variants[number], bytes, start, count), { feet } = plants;
      start += PLANT_BYTES * count;
      for (let row = 0; row < count; row++) {
        const key = Math.trunc((feet[3 * row] - min.x) / side) * CELLS + Math.trunc((feet[3 * row + 2] - min.z) / side);
        if (!cells.has(key)) cells.set(key, { box: new THREE.Box3(), runs: [], largest: 0 });
        const cell = cells.get(key);
        if (cell.runs.at(-1)?.plants !== plants) cell.runs.push({ plants, rows: [] });
        cell.runs.at(-1).rows.push(row);
        cell.box.union(plants.sphere(row, ball).getBoundingBox(box));
        cell.largest = Math.max(cell.largest, ball.radius);
      }
    });
    return [...cells.values()];
  }
}

const scratch = {
  foot: new THREE.Vector3(), turn: new THREE.Quaternion(), scale: new THREE.Vector3(), matrix: new THREE.Matrix4(),
};

// One variant's plants in a tile.
class Placements {
  constructor(variant, bytes, start, count) {
    this.variant = variant;
    this.feet = new Float32Array(bytes, start, 3 * count);
    this.turns = new Float32Array(bytes, start + 12 * count, 4 * count);
    this.scales = new Float32Array(bytes, start + 28 * count, 3 * count);
    this.ids = new BigInt64Array(bytes, start + 40 * count, count);
    this.idParts = new Int32Array(bytes, start + 40 * count, 2 * count);
  }

  // A sphere round a plant, with room for it to sway.
  sphere(row, ball) {
    const scale = this.scales[3 * row];
    ball.center.fromArray(this.variant.centre).multiplyScalar(scale);
    ball.center.applyQuaternion(scratch.turn.fromArray(this.turns, 4 * row));
    ball.center.add(scratch.foot.fromArray(this.feet, 3 * row));
    ball.radius = 1.1 * this.variant.radius * scale;
    return ball;
  }

  writeMatrix(row, size, array, offset) {
    const { foot, turn, scale, matrix } = scratch;
    scale.setScalar(this.scales[3 * row] * size);
    matrix.compose(foot.fromArray(this.feet, 3 * row), turn.fromArray(this.turns, 4 * row), scale);
    matrix.toArray(array, offset);
  }
}
