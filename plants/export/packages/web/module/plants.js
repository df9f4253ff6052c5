// Draws a Sporeling package in three.js THREE_VERSION, with WebGLRenderer. CC0: copy it and change it freely.
//
//     const plants = await loadPlants('the/package/');
//     scene.add(plants);
//     plants.update(camera);  // before each frame

import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

// As shares of the draw distance: a tile is fetched within the first, and let go beyond the second.
const FETCHED = 1.15, KEPT = 1.5;

/** `folder` is the package's address. By default it is the one that this file is in. */
export async function loadPlants(folder = import.meta.url.replace(/[^/]*$/, '')) {
  const base = new URL(String(folder).replace(/([^/])$/, '$1/'), location.href);
  const address = (path) => new URL(path.split('/').map(encodeURIComponent).join('/'), base).href;
  // GLTFLoader would carry on without an image.
  const missing = [], manager = new THREE.LoadingManager(undefined, undefined, (file) => missing.push(file));
  const [index, library] = await Promise.all([
    fetched(address('plants.json')).then((response) => response.json()),
    new GLTFLoader(manager).loadAsync(address('library.gltf')),
  ]);
  const materials = new Materials(index.ground && (await groundDetail(index, address)));
  const load = (mesh) => (mesh === null ? new THREE.Group() : library.parser.getDependency('mesh', mesh));
  const variants = index.layers.flatMap((layer) => layer.variants);
  await Promise.all(variants.map(async (variant) => {
    const models = await Promise.all(variant.meshes.map(load));
    variant.levels = models.map((model, level) => new Batch(meshesOf(model), level, materials));
  }));
  if (missing.length) throw new Error(`Cannot load ${missing.join(', ')}.`);
  return new Plants(index, library.scene, materials, address);
}

class Plants extends THREE.Group {
  /** The way that it blows, in X and Z. Its length is how far a tip sways for each metre of plant. */
  wind = new THREE.Vector2(0.05, 0);
  /** Multiplies the distances at which levels of detail change. */
  detail = 1;
  /** Metres from the camera within which plants cast shadows, seen or not. */
  shadowDistance = 100;

  #tiles; #batches; #materials;
  #view = { eye: new THREE.Vector3(), frustum: new THREE.Frustum() };
  #drawnFor = '';

  constructor(index, scenery, materials, address) {
    super();
    this.#materials = materials;
    this.#tiles = index.layers.flatMap((layer) => layer.tiles.map((tile) => new Tile(layer, tile, address)));
    this.#batches = index.layers.flatMap((layer) => layer.variants.flatMap((variant) => variant.levels));
    /** Where this object's zero is in the project, which is not at zero if the project lies far off. */
    this.origin = new THREE.Vector3(...index.origin);
    /** All that is not scattered, such as the ground. */
    this.scenery = scenery;
    /** A box round the scenery, and round the plants from their feet up, loaded or not. */
    this.bounds = new THREE.Box3().setFromObject(scenery);
    for (const { feet, margin } of this.#tiles) {
      const box = feet.clone().expandByScalar(margin);
      box.min.y = feet.min.y;
      this.bounds.union(box);
    }
    for (const mesh of meshesOf(scenery)) {
      materials.dress(mesh, false);
      mesh.renderOrder = LAST_ORDER;
    }
    this.add(scenery, ...this.#batches);
  }

  /** Moves the wind on, fetches what has come near, and chooses what is drawn. */
  update(camera, seconds = performance.now() / 1000) {
    this.#materials.uniforms.windTime.value = seconds;
    this.#materials.uniforms.wind.value.copy(this.wind);
    const toClip = this.#look(camera);
    const key = [...toClip.elements, this.detail, this.shadowDistance].join();
    if (key === this.#drawnFor) return;
    this.#drawnFor = key;
    for (const batch of this.#batches) batch.begin();
    for (const tile of this.#tiles) tile.draw(this.#view);
    for (const batch of this.#batches) batch.end();
  }

  /** Resolves once all that is near this camera has arrived, and rejects if some of it cannot. */
  async ready(camera) {
    this.#look(camera);
    await Promise.all(this.#tiles.map((tile) => tile.arrival));
  }

  /** For THREE.Raycaster. A hit on a scattered plant has `plant`: its node, species, variant, id and position. */
  raycast(raycaster, hits) {
    const ray = raycaster.ray.clone().applyMatrix4(this.matrixWorld.clone().invert());
    for (const tile of this.#tiles) {
      for (const { plant, matrix, meshes } of tile.along(ray, this.#view.eye)) {
        matrix.premultiply(this.matrixWorld);
        plant.position = new THREE.Vector3().setFromMatrixPosition(matrix);
        for (const { geometry, material } of meshes) {
          const probe = new THREE.Mesh(geometry, material), found = [];
          probe.matrixWorld = matrix;
          probe.raycast(raycaster, found);
          for (const hit of found) {
            if (!this.#materials.isHole(material, hit.uv)) hits.push({ ...hit, object: this, plant });
          }
        }
      }
    }
  }

  /** Frees what it holds on the GPU. */
  dispose() {
    this.removeFromParent();
    for (const tile of this.#tiles) tile.drop();
    for (const mesh of meshesOf(this)) {
      mesh.geometry.dispose();
      mesh.dispose?.();
    }
    this.#materials.dispose();
  }

  // Takes the camera into this object's own space, and gives the matrix from there to clip space.
  #look(camera) {
    camera.updateWorldMatrix(true, false);
    this.updateWorldMatrix(true, false);
    const toView = camera.matrixWorld.clone().invert().multiply(this.matrixWorld), view = this.#view;
    const toClip = camera.projectionMatrix.clone().multiply(toView);
    view.eye.setFromMatrixPosition(toView.invert());
    view.frustum.setFromProjectionMatrix(toClip, camera.coordinateSystem, camera.reversedDepth);
    Object.assign(view, { detail: this.detail, shadowDistance: this.shadowDistance });
    for (const tile of this.#tiles) {
      const share = tile.feet.distanceToPoint(view.eye) / tile.reach;
      if (share > KEPT) tile.drop();
      if (share < FETCHED && !tile.arrival) {
        tile.fetch().then(() => (this.#drawnFor = ''), (error) => {
          console.error(error);
          this.dispatchEvent({ type: 'error', error });
        });
      }
    }
    return toClip;
  }
}

async function fetched(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`Cannot load ${address}: the server answered ${response.status}.`);
  return response;
}

function meshesOf(object) {
  return object.getObjectsByProperty('isMesh', true);
}
