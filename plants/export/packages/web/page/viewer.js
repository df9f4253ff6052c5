// The page: the plants under a sky, and someone to walk among them. CC0.
// Its address may end in ?eye=X,Y,BEARING,UP as on Sporeling's command line, and take light=dusk or light=night.

import * as THREE from 'three';
import { Daylight } from './daylight.js';
import { loadPlants } from './sporeling.js';
import { Walker } from './walker.js';

export async function start(fail) {
  const asked = new URLSearchParams(location.search);
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.shadowMap.enabled = true;
  document.body.append(renderer.domElement);

  const [plants, skies] = await Promise.all([loadPlants(), fetch('skies.json').then((response) => response.json())]);
  plants.addEventListener('error', ({ error }) => fail(error));
  const scene = new THREE.Scene().add(plants), camera = new THREE.PerspectiveCamera(45, 1, 0.05, 3000);
  const walker = new Walker(camera, plants, renderer.domElement);
  if (asked.has('eye')) {
    const stance = asked.get('eye').split(',').map(Number);
    if (stance.length < 2 || stance.some(isNaN)) throw new Error('In the address, eye must be x,y and perhaps a bearing.');
    walker.stand(...stance);
  }
  const sky = skies[asked.get('light') ?? 'day'];
  if (!sky) throw new Error(`In the address, light must be one of ${Object.keys(skies).join(', ')}.`);
  const daylight = new Daylight(sky, scene, renderer, walker);
  await plants.ready(camera);

  // The renderer's own figures would have the shadow passes in them.
  const figures = { triangles: 0, calls: 0 }, drawShadows = renderer.shadowMap.render;
  renderer.shadowMap.render = function (...given) {
    drawShadows.apply(this, given);
    renderer.info.reset();
  };

  function draw(seconds) {
    daylight.follow(camera);
    plants.update(camera, seconds);
    renderer.render(scene, camera);
    for (const name in figures) figures[name] = renderer.info.render[name];
    say('figures', `At ${walker.stance.map((value) => value.toFixed(1)).join(', ')}. ` +
      `${figures.triangles.toLocaleString()} triangles in ${figures.calls} draw calls, shadows aside.`);
    return figures;
  }

  function resize() {
    renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    renderer.setSize(innerWidth, innerHeight, false);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
  }
  addEventListener('resize', resize);
  resize();

  walker.onClick = (x, y) => {
    const raycaster = new THREE.Raycaster();
    raycaster.setFromCamera(new THREE.Vector2(2 * x / innerWidth - 1, 1 - 2 * y / innerHeight), camera);
    const plant = raycaster.intersectObject(plants)[0]?.plant;
    say('picked', plant ? `${plant.species} from ${plant.node}: variant ${plant.variant}, id ${plant.id}.` : 'No plant is there.');
  };
  const breeze = plants.wind.clone();
  addEventListener('keydown', ({ code }) => {
    if (code === 'Space') plants.wind.copy(plants.wind.length() ? new THREE.Vector2() : breeze);
  });

  // With ?still, a frame is drawn only when a script asks for one.
  let before = 0;
  if (!asked.has('still')) {
    renderer.setAnimationLoop((milliseconds) => {
      walker.step(Math.min(milliseconds - before, 100) / 1000);
      before = milliseconds;
      draw(milliseconds / 1000);
    });
  }
  return { renderer, scene, camera, plants, walker, draw };
}

function say(id, text) {
  document.getElementById(id).textContent = text;
}
