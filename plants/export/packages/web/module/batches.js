// ---- Drawing

const NO_SHADOW = 3;  // added to a plant's share, which is from -1 to 1, to tell the shader
const LAST_ORDER = 0;  // near levels come before far ones and the scenery, so that little is shaded and then hidden

// All the plants that show one variant at one level of detail: a draw call for each of its materials.
class Batch extends THREE.Group {
  // Those that are seen come first, so the picture draws the start of the instances and shadows draw them all.
  #seen = emptyList(); #unseen = emptyList();
  #casts = false; #room = 0;

  constructor(meshes, level, materials) {
    super();
    for (const { geometry, material } of meshes) {
      const mesh = new THREE.InstancedMesh(geometry, material, 0);
      materials.dress(mesh, true);
      mesh.frustumCulled = false;
      mesh.boundingSphere = new THREE.Sphere();  // or three.js would measure every plant, only to sort the draw calls
      mesh.renderOrder = material.transparent ? LAST_ORDER : LAST_ORDER - 4 + level;
      mesh.raycast = () => {};
      mesh.onBeforeShadow = () => (mesh.count = this.#seen.count + this.#unseen.count);
      mesh.onAfterShadow = () => (mesh.count = this.#seen.count);
      this.add(mesh);
    }
    this.visible = false;
  }

  begin() {
    this.#seen.count = this.#unseen.count = 0;
    this.#casts = false;
  }

  // `share` is that of its pixels which are drawn. A negative one takes them from the other end of the dither.
  put(plants, row, size, share, seen, casts) {
    const list = seen ? this.#seen : this.#unseen;
    this.#casts ||= casts;
    if (list.count === list.shares.length) {
      list.shares = grown(list.shares, 2 * list.count + 16);
      list.matrices = grown(list.matrices, 16 * list.shares.length);
    }
    plants.writeMatrix(row, size, list.matrices, 16 * list.count);
    list.shares[list.count++] = casts ? share : share + NO_SHADOW;
  }

  end() {
    const total = this.#seen.count + this.#unseen.count;
    this.visible = total > 0;
    if (!total || !this.children.length) return;
    if (total > this.#room) this.#makeRoom(2 * total);
    const [{ instanceMatrix, geometry }] = this.children, { plantShare } = geometry.attributes;
    let start = 0;
    for (const { count, matrices, shares } of [this.#seen, this.#unseen]) {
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
      mesh.count = this.#seen.count;
      mesh.castShadow = this.#casts;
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

function emptyList() {
  return { count: 0, matrices: new Float32Array(), shares: new Float32Array() };
}

function grown(array, length) {
  const larger = new Float32Array(length);
  larger.set(array);
  return larger;
}
