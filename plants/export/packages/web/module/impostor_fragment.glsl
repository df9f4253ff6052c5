#ifdef IMPOSTOR
uniform sampler2D views_map, views_normalMap, views_emissiveMap;
uniform sampler2D views_aoMap;  // occlusion, roughness, depth and translucency
uniform mat4 projectionMatrix;
flat varying mat3 vAxes;
flat varying vec3 vCentre, vViews;
varying vec3 vPlace;

struct Blend { vec3 colour; vec4 finish; vec3 normal; vec3 glow; vec3 shift; };  // shift: from the card to the surface

// A place in a tile runs from -1 to 1, rightwards and upwards.
vec4 inTile(sampler2D image, vec2 tile, vec2 at, vec2 footprint) {
  return textureGrad(image, (tile + 0.5 + clamp(at, -1.0, 1.0) * vec2(0.5, -0.5)) * vViews.z, footprint, footprint.yx);
}

// The three views that are nearest to the camera's, blended. It drops what they do not cover, and writes depth.
Blend blendedViews() {
  bool isFlat = projectionMatrix[3][3] == 1.0;
  float radius = length(vAxes[0]), count = round(vViews.y), columns = floor(1.0 / vViews.z + 0.001);
  // These are in the plant's own space, where its sphere has radius 1.
  vec3 point = (vPlace - vCentre) * vAxes / (radius * radius);
  vec3 ray = normalize((isFlat ? vec3(0.0, 0.0, 1.0) : -vPlace) * vAxes);
  vec3 eye = normalize((isFlat ? vec3(0.0, 0.0, 1.0) : -vCentre) * vAxes);
  float pixel = max(length(dFdx(point)), length(dFdy(point)));
  vec2 footprint = vec2(min(0.5 * pixel, 0.125) * vViews.z, 0.0);
  if (dot(point, point) > 1.2) discard;

  // The hemi-octahedral map. From below, the views on the horizon serve.
  vec2 level = eye.xy / max(abs(eye.x) + abs(eye.y) + max(eye.z, 0.0), 1e-6);
  vec2 grid = (vec2(level.x + level.y, level.x - level.y) + 1.0) * 0.5 * (count - 1.0);
  vec2 first = clamp(floor(grid), 0.0, count - 2.0), rest = grid - first;
  vec2 cells[3] = vec2[](first, first + (rest.x > rest.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0)), first + 1.0);
  vec3 weights = vec3(1.0 - max(rest.x, rest.y), abs(rest.x - rest.y), min(rest.x, rest.y));
  weights *= weights / dot(weights, weights);  // squared, so that less of it is blurred

  Blend sum = Blend(vec3(0.0), vec4(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
  float cover = 0.0, nearness = 0.0;
  for (int view = 0; view < 3; view++) {
    vec2 square = cells[view] / (count - 1.0) * 2.0 - 1.0, way = vec2(square.x + square.y, square.x - square.y) * 0.5;
    vec3 front = normalize(vec3(way, 1.0 - abs(way.x) - abs(way.y))), right = normalize(vec3(-front.y, front.x, 0.0));
    mat3 frame = mat3(right, cross(front, right), front);
    float number = round(vViews.x) + cells[view].y * count + cells[view].x, row = floor((number + 0.5) / columns);
    vec2 tile = vec2(number - row * columns, row);

    // Where the ray crosses the view's plane, and then where it is at the depth that the view holds there.
    vec3 from = point * frame, along = ray * frame;
    along.z = max(along.z, 0.2);
    vec2 slope = along.xy / along.z, at = from.xy - from.z * slope;
    at += (2.0 * inTile(views_aoMap, tile, at, footprint).b - 1.0) * slope;

    vec4 paint = inTile(views_map, tile, at, footprint), finish = inTile(views_aoMap, tile, at, footprint);
    float weight = weights[view] * paint.a;
    cover += weight;
    nearness += weight * (2.0 * finish.b - 1.0 - from.z) / along.z;
    #ifdef LIT
      sum.colour += weight * paint.rgb;
      sum.finish += weight * finish;
      sum.normal += weight * (frame * (2.0 * inTile(views_normalMap, tile, at, footprint).xyz - 1.0));
      if (emissive != vec3(0.0)) sum.glow += weight * inTile(views_emissiveMap, tile, at, footprint).rgb;
    #endif
  }
  // A hashed alpha test, in grains of about a pixel that move with the plant. Bare twigs would otherwise clot.
  vec2 grain = floor((vPlace - vCentre).xy / radius / exp2(floor(log2(pixel) + 0.5)));
  if (cover < 0.15 + 0.7 * fract(437.585 * sin(dot(grain, vec2(12.9898, 78.233))))) discard;

  vec3 shift = vAxes * ray * nearness / cover;
  vec4 clip = projectionMatrix * vec4(vPlace + shift, 1.0);
  #ifdef USE_REVERSED_DEPTH_BUFFER
    gl_FragDepth = clip.z / clip.w;
  #else
    gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
  #endif
  #if defined(USE_LOGARITHMIC_DEPTH_BUFFER) && defined(LIT)
    if (!isFlat) gl_FragDepth = log2(1.0 + clip.w) * logDepthBufFC * 0.5;
  #endif
  return Blend(sum.colour / cover, sum.finish / cover, normalize(vAxes * sum.normal + 1e-9), sum.glow / cover, shift);
}
#endif
