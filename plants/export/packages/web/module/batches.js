// ---- Drawing

const BOTH = 0, PICTURE_ONLY = 1, SHADOW_ONLY = 2;
const LAST_ORDER = 0;  // near levels come before far ones and the scenery, so that little is shaded and then hidden

// All the plants that show one variant at one level of detail: a draw call for each of its materials.
class Batch extends THREE.Group {
  #lists = [BOTH, PICTURE_ONLY, SHADOW_ONLY].map(() => ({ count: 0, matrices: new Float32Array(), shares: new Float32Array() }));
  #seen = 0; #drawnForShadows = 0; #room = 0;

  constructor(meshes, level, materials) {
    super();
    for (const { geometry, material } of meshes) {
      const mesh = new THREE.InstancedMesh(geometry, material, 0);
      materials.dress(mesh, true);
      mesh.frustumCulled = false;
      mesh.boundingSphere = new THREE.Sphere();  // or three.js would measure every plant, only to sort the draw calls
      mesh.renderOrder = material.transparent ? LAST_ORDER : LAST_ORDER - 4 + level;
      mesh.raycast = () => {};
      mesh.onBeforeShadow = () => (mesh.count = this.#drawnForShadows);
      mesh.onAfterShadow = () => (mesh.count = this.#seen);
      this.add(mesh);
    }
    this.visible = false;
  }

  begin() {
    for (const list of this.#lists) list.count = 0;
  }

  // `share` is that of its pixels which are drawn. A negative one takes them from the other end of the dither.
  put(use, plants, row, size, share) {
    const list = this.#lists[use];
    if (list.count === list.shares.length) {
      list.shares = grown(list.shares, 2 * list.count + 16);
      list.matrices = grown(list.matrices, 16 * list.shares.length);
    }
    plants.writeMatrix(row, size, list.matrices, 16 * list.count);
    list.shares[list.count++] = share;
  }

  // The picture draws the instances up to the last that is seen, and shadows those up to the last that casts one.
  end() {
    const [both, pictureOnly, shadowOnly] = this.#lists.map((list) => list.count);
    const total = both + pictureOnly + shadowOnly;
    this.#seen = both + pictureOnly;
    this.#drawnForShadows = shadowOnly ? total : both;
    this.visible = total > 0;
    if (!total || !this.children.length) return;
    if (total > this.#room) this.#makeRoom(2 * total);
    const [{ instanceMatrix, geometry }] = this.children, { plantShare } = geometry.attributes;
    let start = 0;
    for (const { count, matrices, shares } of this.#lists) {
      instanceMatrix.array.set(matrices.subarray(0, 16 * count), 16 * start);
      plantShare.array.set(shares.subarray(0, count), start);
      start += count;
    }
    for (const attribute of [instanceMatrix, plantShare]) {
      attribute.clearUpdateRanges();
      attribute.addUpdateRange(0, total * attribute.itemSize);
      attribute.needsUpdate = true;
    }
    for (const mesh of this.children) {
      mesh.count = this.#seen;
      mesh.castShadow = this.#drawnForShadows > 0;
    }
  }

  #makeRoom(room) {
    this.#room = room;
    const [matrices, shares] = [16, 1].map((width) =>
      new THREE.InstancedBufferAttribute(new Float32Array(width * room), width).setUsage(THREE.DynamicDrawUsage));
    for (const mesh of this.children) {
      // three.js frees an attribute's buffer only with its owner, which it uploads again when next it is drawn.
      mesh.dispose();
      mesh.geometry.dispose();
      mesh.instanceMatrix = matrices;
      mesh.geometry.setAttribute('plantShare', shares);
    }
  }
}

function grown(array, length) {
  const larger = new Float32Array(length);
  larger.set(array);
  return larger;
}
