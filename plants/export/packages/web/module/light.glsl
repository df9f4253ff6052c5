uniform float translucency;
#if defined(USE_SHADOWMAP) && NUM_DIR_LIGHT_SHADOWS > 0
  uniform mat4 directionalShadowMatrix[NUM_DIR_LIGHT_SHADOWS];
#endif
#if defined(USE_SHADOWMAP) && NUM_POINT_LIGHT_SHADOWS > 0
  uniform mat4 pointShadowMatrix[NUM_POINT_LIGHT_SHADOWS];
#endif
#if NUM_SPOT_LIGHT_COORDS > 0
  uniform mat4 spotLightMatrix[NUM_SPOT_LIGHT_COORDS];
#endif

const float SOAK = 1.3;  // metres of foliage that a light still glows through

float leafy = 0.0, occlusion = 1.0, shadowSlack = 0.0;
vec3 surfaceShift = vec3(0.0), shadowShift = vec3(0.0);
// Of the light in hand: its colour without shadows, and the shares that reach here and SOAK nearer to it.
vec3 unshaded = vec3(0.0);
float lit = 1.0, soaked = 1.0;

// three.js's direct light, and what Sporeling's viewport adds to it for leaves.
void leafLight(const in IncidentLight light, const in vec3 place, const in vec3 facing, const in vec3 toEye,
               const in vec3 coat, const in PhysicalMaterial material, inout ReflectedLight sum) {
  ReflectedLight own = ReflectedLight(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
  RE_Direct_Physical(light, place, facing, toEye, coat, material, own);
  vec3 albedo = material.diffuseColor * RECIPROCAL_PI;

  // A leaf takes the light a little round its side, as a mass of smaller ones would.
  float towards = dot(facing, light.direction), direct = saturate((towards + 0.35 * leafy) / (1.0 + 0.35 * leafy));
  vec3 wrapped = albedo * light.color * direct * (1.25 - 0.25 * direct);
  sum.directDiffuse += mix(wrapped, own.directDiffuse, material.metalness) * mix(occlusion, 1.0, 0.6);
  sum.directSpecular += own.directSpecular * occlusion * (1.0 - 0.8 * leafy);

  // Light that has passed through leaves is deeper in colour, yellower, and brightest towards its source.
  vec3 deep = sqrt(material.diffuseColor / max(max3(material.diffuseColor), 0.02)) * vec3(1.1, 1.0, 0.5);
  float ahead = 0.5 - 0.5 * dot(toEye, light.direction);
  float through = leafy * (0.35 + 0.9 * ahead * ahead) * (1.0 - 0.75 * direct * lit);
  sum.directDiffuse += albedo * unshaded * deep * through * (0.1 + 0.36 * lit + 0.23 * soaked);
}
#undef RE_Direct
#define RE_Direct leafLight
