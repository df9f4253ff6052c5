// ---- Materials. They stay three.js's own, so they take the scene's lights, shadows, environment and fog.

const WIND_SETS = { uv1: 'windBend', uv2: 'windLeaf', uv3: 'windLimb' };
const MASK_SIDE = 2048;  // the most pixels along a cut-out, as rays see it
// Antialiasing then reaches a cut-out's edges. Their alpha is added to the canvas's, so the page does not show through.
const SMOOTH_EDGES = {
  alphaToCoverage: true, blending: THREE.CustomBlending,
  blendSrc: THREE.OneFactor, blendDst: THREE.ZeroFactor, blendSrcAlpha: THREE.OneFactor, blendDstAlpha: THREE.OneFactor,
};

class Materials {
  uniforms = { wind: { value: new THREE.Vector2() }, windTime: { value: 0 } };
  #ground; #made = new Map(); #masks = new Map();

  constructor(ground) {
    this.#ground = ground;
  }

  // Gives a mesh from the glTF our versions of its material: one for the picture, and two for shadows.
  dress(mesh, isPlant) {
    const { geometry, material } = mesh, { attributes } = geometry;
    const isImpostor = 'texcoord_7' in attributes, sways = 'uv1' in attributes && !isImpostor;
    if (isImpostor) keepLevelCard(geometry);
    for (const [set, name] of sways ? Object.entries(WIND_SETS) : []) {
      const still = () => new THREE.BufferAttribute(new Float32Array(2 * attributes.position.count), 2);
      geometry.setAttribute(name, attributes[set] ?? still());
    }
    if (material.name === this.#ground?.material) addPlan(mesh);
    for (const set in WIND_SETS) geometry.deleteAttribute(set);
    const key = [material.uuid, isPlant, sways].join();
    if (!this.#made.has(key)) this.#made.set(key, this.#versions(material, isImpostor, sways));
    [mesh.material, mesh.customDepthMaterial, mesh.customDistanceMaterial] = this.#made.get(key).versions;
    mesh.castShadow = mesh.receiveShadow = true;
  }

  isHole({ map, alphaTest }, uv) {
    if (!map || !alphaTest) return false;
    if (!this.#masks.has(map.image)) {
      const [width, height] = [map.image.width, map.image.height].map((side) => Math.min(side, MASK_SIDE));
      const canvas = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
      canvas.drawImage(map.image, 0, 0, width, height);
      this.#masks.set(map.image, canvas);
    }
    const mask = this.#masks.get(map.image), { x, y } = map.transformUv(uv.clone());
    return mask.getImageData(x * mask.canvas.width, y * mask.canvas.height, 1, 1).data[3] < 255 * alphaTest;
  }

  dispose() {
    for (const { versions, uniforms } of this.#made.values()) {
      const held = [...Object.values(versions[0]), ...Object.values(uniforms).flatMap(({ value }) => value)];
      for (const each of [...versions, ...held.filter((value) => value?.isTexture)]) each.dispose();
    }
  }

  #versions(source, isImpostor, sways) {
    const material = source.clone(), through = source.userData.gltfExtensions?.KHR_materials_diffuse_transmission;
    const ground = source.name === this.#ground?.material ? this.#ground : null;
    const uniforms = {
      ...this.uniforms, ...ground?.uniforms, translucency: { value: through?.diffuseTransmissionFactor ?? 0 },
    };
    const defines = { SWAYS: sways, IMPOSTOR: isImpostor, TRANSLUCENCY_MAP: !!through?.diffuseTransmissionTexture };
    for (const map of [material.map, material.normalMap]) if (map && !isImpostor) map.anisotropy = 4;
    if (isImpostor) {
      for (const name of ['map', 'normalMap', 'aoMap', 'emissiveMap']) uniforms[`views_${name}`] = { value: source[name] };
      const none = { map: null, normalMap: null, aoMap: null, roughnessMap: null, metalnessMap: null, emissiveMap: null };
      material.setValues({ ...none, alphaTest: 0, vertexColors: false, side: THREE.DoubleSide });
    } else if (material.alphaTest && !material.transparent) {
      material.setValues(SMOOTH_EDGES);
    }
    const versions = [material, new THREE.MeshDepthMaterial(), new THREE.MeshDistanceMaterial()];
    for (const version of versions) {
      const isLit = version === material;
      version.defines = { ...version.defines, ...defines, LIT: isLit, ...(isLit && ground?.defines) };
      version.customProgramCacheKey = () => 'sporeling';
      version.onBeforeCompile = (shader) => {
        Object.assign(shader.uniforms, uniforms);
        shader.vertexShader = patchedVertex(shader.vertexShader);
        shader.fragmentShader = patchedFragment(shader.fragmentShader);
        if (isLit) shader.fragmentShader = patchedLighting(shader.fragmentShader);
      };
    }
    return { versions, uniforms };
  }
}

// Of an impostor's crossed cards, the shader needs only the top of the level one, whose radius is positive.
function keepLevelCard(geometry) {
  geometry.setIndex([...geometry.index.array].filter((point) => geometry.attributes.texcoord_5.getY(point) > 0));
}

// Gives a piece of ground each vertex's metres east and north of the package's zero.
function addPlan(mesh) {
  const { position } = mesh.geometry.attributes, plan = new THREE.BufferAttribute(new Float32Array(2 * position.count), 2);
  const { x, z } = mesh.getWorldPosition(new THREE.Vector3());
  for (let point = 0; point < plan.count; point++) plan.setXY(point, x + position.getX(point), -z - position.getZ(point));
  mesh.geometry.setAttribute('plan', plan);
}

async function groundDetail({ origin, ground: { material, splat, extent, surfaces } }, address) {
  const load = async (path, settings) => {
    const texture = await new THREE.TextureLoader().loadAsync(address(path)).catch(() => {
      throw new Error(`Cannot load ${address(path)}.`);
    });
    return Object.assign(texture, settings);
  };
  const tiling = { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, anisotropy: 8 };
  const hasNormals = surfaces.every(({ normal }) => normal);
  const [groundSplat, groundMaps, groundNormals] = await Promise.all([
    load(splat),
    Promise.all(surfaces.map(({ texture }) => load(texture, { ...tiling, colorSpace: THREE.SRGBColorSpace }))),
    Promise.all(hasNormals ? surfaces.map(({ normal }) => load(normal, tiling)) : []),
  ]);
  const values = {
    groundSplat, groundMaps, groundNormals,
    groundExtent: new THREE.Vector4(...extent),
    groundMeans: surfaces.map(({ mean }) => new THREE.Vector3(...mean)),
    groundTiles: surfaces.map(({ size }) => new THREE.Vector3(origin[0] % size, -origin[2] % size, size)),
  };
  const uniforms = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));
  return { material, uniforms, defines: { SURFACES: surfaces.length, GROUND_NORMALS: hasNormals } };
}

// Each edit is a text or pattern to find, and what takes its place, in which $& is what was found.
function edited(code, ...edits) {
  for (const [find, put] of edits) {
    const before = code;
    code = code.replace(find, put);
    if (code === before) {
      throw new Error(`sporeling.js is for three.js THREE_VERSION. The shaders of r${THREE.REVISION} lack ${find}.`);
    }
  }
  return code;
}

function patchedVertex(code) {
  return edited(code, ['void main() {', /* glsl */ `
    #ifdef USE_INSTANCING
      attribute float plantShare;
    #else
      #define instanceMatrix mat4(1.0)
      #define plantShare 1.0
    #endif
    #ifdef SWAYS
      uniform vec2 wind;
      uniform float windTime;
      attribute vec2 windBend, windLeaf, windLimb;
      ${BREEZE}
    #endif
    ${IMPOSTOR_VERTEX}
    flat varying float vShare;
    #ifdef SURFACES
      attribute vec2 plan;
      varying vec2 vPlan;
      varying vec3 vEast, vNorth;
    #endif
    $&`,
  ], ['#include <begin_vertex>', /* glsl */ `$&
    bool casts = plantShare < 1.5;
    vShare = casts ? plantShare : plantShare - float(${NO_SHADOW});
    #ifdef SURFACES
      vPlan = plan;
      vEast = normalize(modelViewMatrix[0].xyz);
      vNorth = -normalize(modelViewMatrix[2].xyz);
    #endif
    #ifdef SWAYS
      float turn = 6.2831853 * windBend.y + dot(instanceMatrix[3].xz, vec2(7.3, -5.1));
      float scale = length(instanceMatrix[1].xyz);
      vec3 point = vec3(position.x, -position.z, position.y);
      vec3 move = breeze(windTime, turn, windBend.x, vec4(windLeaf, windLimb), scale, point) / 0.05;
      vec2 level = wind * move.x + vec2(wind.y, -wind.x) * move.y;
      transformed += vec3(level.x, length(wind) * move.z, level.y) * mat3(instanceMatrix) / (scale * scale);
    #endif
    #ifdef IMPOSTOR
      transformed = facingCorner(modelViewMatrix * instanceMatrix);
    #endif
    #ifndef LIT
      if (!casts) transformed = vec3(0.0);
    #endif`,
  ]);
}

function patchedFragment(code) {
  return edited(code, ['void main() {', /* glsl */ `
    flat varying float vShare;
    ${IMPOSTOR_FRAGMENT}
    $&`,
  ], ['#include <alphatest_fragment>', /* glsl */ `
    #if defined(USE_MAP) && defined(USE_ALPHATEST)
      // Mipmaps blur a cut-out's alpha, so leaves would thin out with distance.
      vec2 texel = vMapUv * vec2(textureSize(map, 0));
      diffuseColor.a *= 1.1 + 0.12 * clamp(log2(min(length(dFdx(texel)), length(dFdy(texel)))), 0.0, 4.0);
    #endif
    #ifdef IMPOSTOR
      Blend views = blendedViews();
      diffuseColor.rgb *= views.colour;
    #endif
    $&
    float dither = fract(52.982919 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    if (vShare < 0.0 ? dither < 1.0 + vShare : dither >= vShare) discard;`,
  ]);
}

function patchedLighting(code) {
  // Every kind of shadow is looked up at a place that we can move, by shadowShift in the world's axes.
  const shadows = THREE.ShaderChunk.shadowmap_pars_fragment.replace('vSunShadowWorldPosition.xyz', '$& + shadowShift');
  const matrices = { DirectionalShadow: 'directionalShadow', PointShadow: 'pointShadow', SpotLight: 'spotLight' };
  const shifted = (lookUp) => lookUp.replace(
    /v(\w+)Coord\[ i \]/, (coordinates, kind) => `${coordinates} + ${matrices[kind]}Matrix[ i ] * vec4(shadowShift, 0.0)`);
  const lights = edited(
    THREE.ShaderChunk.lights_fragment_begin,
    [/get\w+LightInfo\(.*/g, '$& unshaded = directLight.color; lit = soaked = 1.0;'],
    [/directLight\.color \*= (.*receiveShadow.*);/g, (_, lookUp) => /* glsl */ `
      shadowShift = (surfaceShift + directLight.direction * shadowSlack) * mat3(viewMatrix);
      lit = ${shifted(lookUp)};
      shadowShift += directLight.direction * SOAK * mat3(viewMatrix);
      if (leafy > 0.0) soaked = ${shifted(lookUp)};
      directLight.color *= lit;`],
  );
  return edited(
    code,
    ['#include <shadowmap_pars_fragment>', `${LIGHT}\n${shadows}`],
    ['void main() {', `${GROUND}\n$&`],
    ['#include <lights_physical_fragment>', /* glsl */ `
      float through = translucency;
      #ifdef USE_AOMAP
        vec4 finish = texture2D(aoMap, vAoMapUv);
        occlusion = finish.r;
        #ifdef TRANSLUCENCY_MAP
          through *= finish.a;
        #endif
      #endif
      #ifdef IMPOSTOR
        normal = views.normal;
        nonPerturbedNormal = vec3(0.0, 0.0, 1.0);
        occlusion = views.finish.r;
        roughnessFactor = views.finish.g;
        through = max(views.finish.a - 0.1, 0.0) / 0.9;
        totalEmissiveRadiance *= views.glow;
        surfaceShift = views.shift;
        // The sun sees other views than the camera, so the two agree on the surface only roughly.
        shadowSlack = 0.06 * length(vAxes[0]);
      #endif
      #ifdef SURFACES
        sharpenGround(diffuseColor.rgb, normal);
      #endif
      leafy = min(2.5 * through, 1.0);
      shadowSlack += 0.05 * leafy;
      $&`],
    ['#include <lights_fragment_begin>', lights],
    ['#include <aomap_fragment>', /* glsl */ `
      reflectedLight.indirectDiffuse *= occlusion;
      reflectedLight.indirectSpecular *= occlusion * (1.0 - 0.8 * leafy);`],
  );
}

// ---- Shaders
