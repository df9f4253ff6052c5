// Opens a web package's own page in headless Chromium. `web.py` runs it, with the path of a file of settings.
// It prints a line of JSON for the validator's findings, one for each stance, and one for each further check.

import fs from 'node:fs';
import http from 'node:http';
import { createRequire } from 'node:module';
import path from 'node:path';

const { folder, modules, chromium, size, stances, pictures, specimens, anisotropy } = JSON.parse(fs.readFileSync(process.argv[2]));
const require = createRequire(path.join(modules, 'any.js'));
const TYPES = { '.html': 'text/html', '.js': 'text/javascript' };
const report = (line) => console.log(JSON.stringify(line));

async function validate(name) {
  const read = (file) => new Uint8Array(fs.readFileSync(path.join(folder, decodeURIComponent(file))));
  const { issues } = await require('gltf-validator').validateBytes(read(name), {
    externalResourceFunction: async (file) => read(file), maxIssues: 0, ignoredIssues: ['UNUSED_OBJECT'],
  });
  const codes = new Set(issues.messages.filter(({ severity }) => severity < 2).map(({ code }) => code));
  report({ validated: name, errors: issues.numErrors, warnings: issues.numWarnings, codes: [...codes] });
}

// The package under a name of the server's own, with three.js where `npm install` would put it.
const fetched = new Map();
const server = http.createServer((request, response) => {
  const name = decodeURIComponent(new URL(request.url, 'http://127.0.0.1').pathname).replace(/^\/moved here\//, '');
  const file = name.startsWith('node_modules/') ? path.join(modules, '..', name) : path.join(folder, name);
  fs.readFile(file, (error, bytes) => {
    if (!error && name.startsWith('placements/')) fetched.set(name, bytes.length);
    response.writeHead(error ? 404 : 200, { 'content-type': TYPES[path.extname(file)] ?? 'application/octet-stream' });
    response.end(bytes);
  });
});

async function countWithStockLoader() {
  const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
  let plants = 0;
  (await new GLTFLoader().loadAsync('scene.gltf')).scene.traverse((node) => {
    if (node.userData.species) plants += (node.isInstancedMesh ? node : node.children[0]).count;
  });
  return plants;
}

// Without `hasPicture`, three.js makes and counts the same calls, but they go no further.
async function look({ stance, hasPicture }) {
  const { renderer, camera, plants, walker, draw } = window.viewer, THREE = await import('three');
  walker.stand(...stance);
  await plants.ready(camera);
  const gl = renderer.getContext(), calls = ['clear', 'drawArrays', 'drawElements', 'drawElementsInstanced'];
  if (!hasPicture) for (const name of calls) gl[name] = () => {};
  renderer.shadowMap.autoUpdate = hasPicture;
  const figures = draw(0), picture = hasPicture ? renderer.domElement.toDataURL() : null;
  for (const name of calls) delete gl[name];
  const raycaster = new THREE.Raycaster();
  raycaster.setFromCamera(new THREE.Vector2(), camera);
  const { node, species, id } = raycaster.intersectObject(plants)[0]?.plant ?? {};
  return { ...figures, ahead: id && { node, species, id }, picture };
}

// One plant of each layer, alone: both sides of each change of level, and two moments with wind and without.
// At a change it is as large as in a picture 720 pixels high, but no larger than `side`.
async function drawSpecimens(side) {
  const { renderer, scene, plants } = window.viewer, THREE = await import('three');
  const { layers } = await (await fetch('plants.json')).json(), [scenery, ...batches] = plants.children;
  for (const each of [scenery, ...scene.children.filter(({ isMesh }) => isMesh)]) each.visible = false;
  renderer.shadowMap.autoUpdate = true;
  const atZero = { writeMatrix: (row, size, array, offset) => new THREE.Matrix4().toArray(array, offset) };

  function picture({ centre, radius }, batch, away, seconds = 0) {
    const fov = 2 * THREE.MathUtils.radToDeg(Math.atan(radius / away));
    const camera = new THREE.PerspectiveCamera(fov, 1, away / 50, 2 * away + radius);
    camera.position.set(0, Math.min(1.7, centre[1] + away / 4), away);
    camera.lookAt(...centre);
    const pixels = Math.round(THREE.MathUtils.clamp(720 * fov / viewer.camera.fov, 8, side));
    renderer.setSize(pixels, pixels, false);
    plants.update(camera, seconds);
    for (const each of batches) {
      each.begin();
      if (each === batch) each.put(atZero, 0, 1, 1, true, true);
      each.end();
    }
    return ['black', 'white'].map((backdrop) => {
      renderer.setClearColor(backdrop);
      renderer.render(scene, camera);
      return renderer.domElement.toDataURL();
    });
  }

  let first = 0;
  return layers.map(({ node, drawDistance, variants }) => {
    const [variant] = variants, levels = batches.slice(first);
    first += variants.flatMap(({ meshes }) => meshes).length;
    const switches = variant.switches.filter((away) => away < (drawDistance || Infinity)).map((away, level) => (
      { away, pictures: [level, level + 1].map((each) => picture(variant, levels[each], away)) }));
    const [windy, calm] = [0.05, 0].map((strength) => {
      plants.wind.set(strength, 0);
      return [0, 1].map((seconds) => picture(variant, levels[0], 4 * variant.radius, seconds));
    });
    return { specimen: node, switches, windy, calm };
  });
}

async function walk(browser) {
  const page = await browser.newPage({ viewport: { width: size[0], height: size[1] } });
  page.on('console', (message) => {
    if (message.type() !== 'error') return;
    console.error(message.text());
    process.exitCode = 1;
  });
  if (!anisotropy) {
    await page.addInitScript(() => {
      const { prototype } = WebGL2RenderingContext, { getExtension } = prototype;
      prototype.getExtension = function (name) {
        return name.includes('anisotropic') ? null : getExtension.call(this, name);
      };
    });
  }
  await page.goto(`http://127.0.0.1:${server.address().port}/moved here/index.html?still&eye=${stances[0]}`);
  await page.waitForSelector('#loading', { state: 'hidden', timeout: 0 });
  if (!(await page.evaluate(() => !!window.viewer))) throw new Error(await page.innerText('section:visible'));
  for (const [number, stance] of stances.entries()) {
    const { picture, ...seen } = await page.evaluate(look, { stance, hasPicture: number < pictures.length });
    if (picture) fs.writeFileSync(pictures[number], Buffer.from(picture.split(',')[1], 'base64'));
    report({ stance, ...seen, files: fetched.size, bytes: [...fetched.values()].reduce((a, b) => a + b, 0) });
  }
  await page.keyboard.down('w');
  report({ walked: await page.evaluate(() => (viewer.walker.step(1), viewer.walker.stance)), from: stances.at(-1) });
  if (specimens) for (const line of await page.evaluate(drawSpecimens, specimens)) report(line);
  if (process.argv.includes('--check')) report({ stock: await page.evaluate(countWithStockLoader) });
}

if (process.argv.includes('--check')) for (const name of ['scene.gltf', 'library.gltf']) await validate(name);
await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
const browser = await require('playwright-core').chromium.launch({
  executablePath: chromium,
  env: { ...process.env, EGL_PLATFORM: 'surfaceless' },
  args: [
    // With no GPU, Mesa draws many times as fast as Chromium's own SwiftShader.
    ...(process.platform === 'linux' ? ['--use-gl=angle', '--use-angle=gl-egl', '--ignore-gpu-blocklist', '--enable-gpu'] : []),
    '--enable-unsafe-swiftshader', '--disable-gpu-watchdog', '--disable-quic', '--no-first-run', '--disable-sync',
    '--disable-background-networking', '--disable-component-update', '--no-proxy-server',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ],
});
try {
  await walk(browser);
} finally {
  await browser.close();
  server.close();
}
