// Moves a camera at eye height over the ground, by the keys and by dragging. CC0.

import * as THREE from 'three';

const EYE_HEIGHT = 1.7, PACE = 2.5, RUNNING = 5;  // metres, metres a second, and times that
const SMALL = 24;  // metres across, under which it starts outside and looks in
const KEYS = {
  KeyW: [0, 0, -1], ArrowUp: [0, 0, -1], KeyS: [0, 0, 1], ArrowDown: [0, 0, 1], KeyA: [-1, 0, 0],
  ArrowLeft: [-1, 0, 0], KeyD: [1, 0, 0], ArrowRight: [1, 0, 0], KeyE: [0, 1, 0], KeyQ: [0, -1, 0],
};
const { clamp, degToRad, radToDeg, euclideanModulo } = THREE.MathUtils;

export class Walker {
  onClick = () => {};
  #camera; #plants; #held = new Set(); #height = EYE_HEIGHT; #pace = PACE;

  constructor(camera, plants, element) {
    this.#camera = camera;
    this.#plants = plants;
    camera.rotation.order = 'YXZ';
    plants.updateMatrixWorld();
    const bounds = plants.bounds.isEmpty() ? new THREE.Box3().expandByPoint(new THREE.Vector3()) : plants.bounds;
    const size = bounds.getSize(new THREE.Vector3()), { x, y, z } = bounds.getCenter(new THREE.Vector3());
    /** The height of the land where there is no ground, and the metres across all that there is. */
    this.floor = bounds.min.y < 0.5 ? Math.min(bounds.min.y, 0) : bounds.min.y;
    this.span = Math.max(size.x, size.y, size.z, 0.2);
    const back = Math.max(size.x, size.z) < SMALL ? Math.max(1.2 * this.span, size.z / 2 + 1.6 * size.y) : 0;
    this.stand(x + plants.origin.x, -z - back - plants.origin.z);
    if (back) {
      this.#height = Math.min(EYE_HEIGHT, 0.5 * this.span);
      this.#pace = Math.min(PACE, 0.7 * this.span);
      camera.near = Math.min(camera.near, 0.02 * this.span);
      this.#land();
      camera.lookAt(x, y, z);
    }
    this.#listen(element);
  }

  /** In the project's own terms: metres east and north, degrees clockwise from north, and degrees up. */
  stand(x, y, bearing = 0, up = 4) {
    const { origin } = this.#plants;
    this.#camera.position.set(x - origin.x, 0, -y - origin.z);
    this.#camera.rotation.set(degToRad(up), degToRad(-bearing), 0);
    this.#height = EYE_HEIGHT;
    this.#land();
  }

  get stance() {
    const { position, rotation } = this.#camera, { origin } = this.#plants;
    return [position.x + origin.x, -position.z - origin.z, euclideanModulo(radToDeg(-rotation.y), 360)];
  }

  step(seconds) {
    const way = new THREE.Vector3(), runs = this.#held.has('ShiftLeft') || this.#held.has('ShiftRight');
    for (const code of this.#held) way.add(new THREE.Vector3(...(KEYS[code] ?? [])));
    if (!way.lengthSq()) return;
    // From high up, a walk would seem to get nowhere.
    const pace = this.#pace * (runs ? RUNNING : 1) * Math.max(1, this.#height / 8);
    way.setLength(pace * seconds).applyAxisAngle(THREE.Object3D.DEFAULT_UP, this.#camera.rotation.y);
    this.#camera.position.add(way);
    this.#height = Math.max(this.#height + way.y, 2 * this.#camera.near);
    this.#land();
  }

  // The lowest thing underfoot is the ground. Any other may be a crown or a roof.
  #land() {
    const { position } = this.#camera, above = position.clone().setY(Math.max(this.#plants.bounds.max.y, 0) + 1);
    const hits = new THREE.Raycaster(above, new THREE.Vector3(0, -1, 0)).intersectObject(this.#plants.scenery);
    position.y = (hits.at(-1)?.point.y ?? this.floor) + this.#height;
  }

  #listen(element) {
    let last = null, dragged = 0;
    addEventListener('keydown', ({ code }) => this.#held.add(code));
    addEventListener('keyup', ({ code }) => this.#held.delete(code));
    addEventListener('blur', () => this.#held.clear());
    element.addEventListener('pointerdown', (event) => {
      element.setPointerCapture(event.pointerId);
      [last, dragged] = [event, 0];
    });
    element.addEventListener('pointermove', (event) => {
      if (!last) return;
      const across = event.clientX - last.clientX, down = event.clientY - last.clientY, { rotation } = this.#camera;
      rotation.set(clamp(rotation.x - 0.003 * down, -1.55, 1.55), rotation.y - 0.003 * across, 0);
      [last, dragged] = [event, dragged + Math.hypot(across, down)];
    });
    element.addEventListener('pointerup', (event) => {
      if (last && dragged < 4) this.onClick(event.clientX, event.clientY);
      last = null;
    });
  }
}
