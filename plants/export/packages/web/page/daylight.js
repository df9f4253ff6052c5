// The sun, sky and haze of Sporeling's viewport, made from three.js's own lights. CC0.

import * as THREE from 'three';
import { SunLight } from 'three/addons/lights/SunLight.js';

const UNDER_TREES = [0.83, 0.85, 0.78];  // one sky serves the open and the shade, so it is between the two

export class Daylight {
  #lamp; #dome;

  // `sky` is one of skies.json. In it, a light of 1 shows white as white, which takes an intensity of pi here.
  constructor(sky, scene, renderer, { stance, floor, span }) {
    const { light } = sky, colour = (values) => new THREE.Color(...values);
    const sun = new SunLight(colour(light.sun), Math.PI);
    const [down, round] = [90 - light.sun_height, -stance[2] - light.sun_to_the_left].map(THREE.MathUtils.degToRad);
    sun.position.setFromSphericalCoords(1, down, round);
    sun.castShadow = true;
    sun.shadow.mapSize.set(2048, 2048);
    sun.shadow.camera.far = Math.min(90, 4 * span);
    sun.shadow.camera.near = 0.01;
    sun.shadow.normalBias = sun.shadow.camera.far / 2500;
    sun.shadow.radius = 1.5;

    const overhead = colour(light.sky).multiply(colour(UNDER_TREES));
    const ambient = new THREE.HemisphereLight(overhead, colour(light.bounce).multiplyScalar(0.85).lerp(overhead, 0.2), Math.PI);
    this.#lamp = new THREE.DirectionalLight(colour(light.lamp), Math.PI);

    const haze = colour(sky.horizon).add(colour(sky.glow).multiplyScalar(0.1)).multiplyScalar(0.85);
    // Thin haze is bluer than deep haze, and none hides the land whole. three.js adds it last, in sRGB.
    scene.fog = new THREE.Fog(haze, 12, 620);
    THREE.ShaderChunk.fog_fragment = /* glsl */ `
      #ifdef USE_FOG
        vec4 share = clamp((vFogDepth - fogNear) / fogFar, 0.0, 1.0) * vec4(0.62, 0.92, 1.15, 0.0);
        vec4 air = sRGBTransferEOTF(vec4(fogColor, 1.0));
        gl_FragColor = sRGBTransferOETF(mix(sRGBTransferEOTF(gl_FragColor), air, share / (1.0 + share)));
      #endif`;
    const meadow = new THREE.MeshLambertMaterial({ color: colour([0.105, 0.15, 0.042]) });
    const land = new THREE.Mesh(new THREE.CircleGeometry(2500).rotateX(-Math.PI / 2), meadow);
    land.position.y = floor - 0.0005 * span;
    land.receiveShadow = true;
    land.renderOrder = 1;
    this.#dome = dome({
      sun: sun.position, zenith: colour(sky.zenith), horizon: colour(sky.horizon), glow: colour(sky.glow),
      cloud: colour(sky.cloud), haze, hills: colour(light.sun).multiplyScalar(0.3).add(colour(light.sky)).multiply(meadow.color),
    });
    scene.add(sun, ambient, this.#lamp, land, this.#dome);

    // Bright colours roll off without changing hue, and all below the knee stay as they were painted.
    renderer.toneMapping = THREE.CustomToneMapping;
    THREE.ShaderChunk.tonemapping_pars_fragment = /* glsl */ `
      vec3 CustomToneMapping(vec3 light) {
        float peak = max(max(light.r, light.g), max(light.b, 0.72)), rolled = 1.0 - 0.0784 / (peak - 0.44);
        return mix(light * rolled / peak, vec3(rolled), 1.0 - 1.0 / (0.2 * (peak - rolled) + 1.0));
      }`;
  }

  // A weak lamp stays beside the viewer, so that no side of a plant is flat.
  follow(camera) {
    this.#lamp.position.set(0.55, -0.1, 0.83).applyQuaternion(camera.quaternion);
    this.#dome.position.copy(camera.position);
  }
}

function dome(values) {
  const material = new THREE.ShaderMaterial({
    uniforms: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }])),
    side: THREE.BackSide,
    vertexShader: /* glsl */ `
      varying vec3 ray;
      void main() {
        ray = position;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
        gl_Position.z = gl_Position.w;
      }`,
    fragmentShader: /* glsl */ `
      uniform vec3 sun, zenith, horizon, glow, cloud, haze, hills;
      varying vec3 ray;

      float chance(vec2 cell) { return fract(437.585 * sin(dot(cell, vec2(12.9898, 78.233)))); }

      float vapour(vec2 at) {
        float sum = 0.0;
        for (float size = 0.5; size > 0.02; size *= 0.5) {
          vec2 cell = floor(at / size), rest = smoothstep(0.0, 1.0, fract(at / size));
          vec2 low = vec2(chance(cell), chance(cell + vec2(1.0, 0.0)));
          vec2 both = mix(low, vec2(chance(cell + vec2(0.0, 1.0)), chance(cell + 1.0)), rest.y);
          sum += size * mix(both.x, both.y, rest.x);
        }
        return sum;
      }

      void main() {
        vec3 ahead = normalize(ray);
        float up = max(ahead.y, 0.0), towards = dot(ahead, sun), near = max(towards, 0.0);
        vec3 light = mix(zenith, horizon + glow * pow(0.5 + 0.5 * towards, 4.0), pow(1.0 - up, 3.5));
        light += glow * (0.35 * pow(near, 8.0) + pow(near, 120.0)) + 6.0 * cloud * smoothstep(0.9994, 0.9997, near);
        float thickness = vapour(0.8 * ahead.xz / (up + 0.22) + 3.0);
        light = mix(light, cloud, 0.9 * smoothstep(0.56, 0.74, thickness) * smoothstep(0.0, 0.16, up));
        // Ranges of hills, each nearer, lower and darker than the last.
        for (float range = 0.0; range < 3.0; range++) {
          float top = (vapour(normalize(ahead.xz) * (0.8 + 0.3 * range) + 7.0 * range) - 0.15) * (0.16 - 0.04 * range);
          if (ahead.y < max(top, 0.002)) light = mix(haze, hills, 0.25 + 0.13 * range);
        }
        gl_FragColor = vec4(light, 1.0);
        #include <tonemapping_fragment>
        #include <colorspace_fragment>
      }`,
  });
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(10, 10, 10), material);
  mesh.renderOrder = 2;
  return mesh;
}
