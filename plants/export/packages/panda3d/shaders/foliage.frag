// Plants and ground under a game's lights, for foliage.py, which puts a version and its switches above this. CC0.
// All is lit in linear space. Unless the game is LINEAR too, its lights and the result are sRGB.

uniform mat4 p3d_ProjectionMatrix;
uniform vec4 p3d_ColorScale;
uniform struct { vec4 ambient; } p3d_LightModel;
uniform struct {
    vec4 color;
    vec4 position;
    vec3 attenuation;
    vec3 spotDirection;
    float spotCosCutoff;
    float spotExponent;
    mat4 shadowViewMatrix;
} p3d_LightSource[LIGHTS];
#define PLAIN(n)
#define SHADOWED(n, caster, pixels) uniform struct { sampler2DShadow shadowMap; } caster;
#define ALL_ROUND(n, caster, pixels, near, far) uniform struct { samplerCube shadowMap; } caster;
EACH_LIGHT
#undef SHADOWED
#undef ALL_ROUND
uniform struct { vec4 color; float density; float end; float scale; } p3d_Fog;
#ifdef SIMPLEPBR
uniform vec3 sh_coeffs[9];  // its environment map
#endif

uniform sampler2D colour_map;
uniform sampler2D normal_map;
uniform sampler2D orm_map;  // occlusion, roughness, metalness and translucency
uniform sampler2D glow_map;
uniform vec4 finish;  // the least alpha that shows, 1 if it is seen through, 1 if it has bumps, and its glow

varying vec3 place;
varying vec3 up;
varying vec2 shown;

#ifdef IMPOSTOR
#define p3d_Texture0 colour_map
#define p3d_TextureNormal normal_map
#define p3d_TextureSelector orm_map
#define p3d_TextureAdd glow_map
#define p3d_TextureEmission glow_map
uniform struct { vec4 emission; } p3d_Material;
varying vec3 centre;
varying mat3 axes;
varying vec4 views;
vec3 point = vec3(0.0), ray = vec3(0.0), normal = vec3(0.0), glow = vec3(0.0);
vec4 colour = vec4(0.0), orm = vec4(0.0);
float footprint = 0.0, nearness = 0.0;

#include impostor.frag read add_view cut blend_views
#else
varying vec3 smoothed;
varying vec4 tangent;
varying vec3 tint;
varying vec4 uv;
#endif

#ifdef GROUND
uniform sampler2D splat_map;
uniform vec4 splat_extent;  // its south-west corner, and its size
uniform sampler2D surface_map0, surface_map1, surface_map2, surface_map3;
uniform sampler2D surface_normals0, surface_normals1, surface_normals2, surface_normals3;
uniform vec4 surface0, surface1, surface2, surface3;  // the mean colour, and the metres that a tile covers
uniform mat4 p3d_ModelViewMatrix;

void add_surface(sampler2D map, sampler2D normals, vec4 own, float weight, inout vec3 grain, inout vec2 tilt) {
    grain += weight * texture2D(map, uv.zw / own.w).rgb / own.rgb;
    tilt += weight * (2.0 * texture2D(normals, uv.zw / own.w).xy - 1.0);
}
#endif

// The surface, and the light that has been gathered on it.
vec3 spot = vec3(0.0), facing = vec3(0.0), albedo = vec3(0.0), light = vec3(0.0), sheen = vec3(0.0);
float occlusion = 0.0, gloss = 0.0, leafy = 0.0, doubt = 0.0;

vec3 linear(vec3 value) {
#ifdef LINEAR
    return value;
#else
    return pow(max(value, 0.0), vec3(2.2));
#endif
}

#include light.glsl developed

// Whether the camera is this light's own.
bool is_camera(mat4 to_map) {
    vec4 probe = vec4(1.0, 2.0, -3.0, 1.0), clip = p3d_ProjectionMatrix * probe;
    return distance(to_map * probe, vec4(0.5 * (clip.xyz + clip.w), clip.w)) < 1e-3;
}

vec3 towards(vec4 source) {
    return normalize(source.xyz - spot * source.w);
}

// The share of a light that reaches the surface, and the share that soaks through the leaves before it.
vec2 unshadowed(sampler2DShadow map, mat4 to_map, vec3 way, float pixels) {
    vec4 at = to_map * vec4(spot, 1.0), metre = to_map * vec4(way, 0.0);
    float texel = at.w / (pixels * length(vec3(to_map[0].x, to_map[1].x, to_map[2].x)));
    at += metre * (doubt + (1.5 + 1.5 * leafy) * texel) + to_map * vec4(facing * 1.8 * texel * (1.0 - leafy), 0.0);
    vec3 here = at.xyz / at.w;
    vec2 edge = abs(2.0 * here.xy - 1.0), arm = vec2(0.8, 0.3) / pixels;
    float known = clamp((1.0 - max(edge.x, edge.y)) * 12.0, 0.0, 1.0) * float(at.w > 0.0 && here.z < 1.0);
    float lit = shadow2D(map, here + vec3(arm, 0.0)).r + shadow2D(map, here - vec3(arm, 0.0)).r;
    lit += shadow2D(map, here + vec3(-arm.y, arm.x, 0.0)).r + shadow2D(map, here + vec3(arm.y, -arm.x, 0.0)).r;
    vec4 shallow = at + 0.6 * metre, deep = at + 2.5 * metre;
    float soaked = 0.1 * lit + 0.35 * shadow2D(map, shallow.xyz / shallow.w).r + 0.25 * shadow2D(map, deep.xyz / deep.w).r;
    // Beyond the map, leaves are taken to shade each other a little.
    return mix(vec2(1.0 - 0.35 * leafy), vec2(0.25 * lit, soaked), known);
}

// The same for a point light, whose map is a cube of plain depths.
vec2 unshadowed_all_round(samplerCube map, mat4 to_light, vec3 source, float pixels, float near, float far) {
    float texel = 2.0 * distance(source, spot) / pixels;
    vec3 at = (to_light * vec4(spot + facing * 2.0 * texel * (1.0 - leafy), 1.0)).xyz, along = abs(at);
    float nearest = near * far / (far - textureCube(map, at).r * (far - near));
    float behind = min(max(along.x, max(along.y, along.z)), far) - nearest - doubt - (1.5 + 1.5 * leafy) * texel;
    return vec2(step(behind, 0.0), 1.0 - smoothstep(0.0, 2.5, behind));
}

void add_light(vec3 shining, vec4 source, vec3 fall, vec3 aim, float cone, float focus, vec2 shine) {
    vec3 way = towards(source), view = normalize(-spot);
    if (source.w > 0.0) {
        float away = distance(source.xyz, spot), aimed = -dot(way, aim);
        shining /= max(dot(fall, vec3(1.0, away, away * away)), 1e-6);
        if (cone > -1.0) shining *= step(cone, aimed) * pow(max(aimed, 1e-6), focus);
    }
#ifdef SIMPLEPBR
    shining /= 3.1416;
#else
    shining = linear(p3d_LightModel.ambient.rgb + shining) - linear(p3d_LightModel.ambient.rgb);
#endif
    // A leaf takes light a little round its side, as a mass of smaller ones would.
    float direct = clamp((dot(facing, way) + 0.35 * leafy) / (1.0 + 0.35 * leafy), 0.0, 1.0);
    light += shining * direct * (1.25 - 0.25 * direct) * shine.x * mix(occlusion, 1.0, 0.6);
    // Light that has passed through leaves is deeper in colour, yellower, and brightest towards its source.
    vec3 deep = sqrt(albedo / max(max(albedo.r, albedo.g), max(albedo.b, 0.02))) * vec3(1.1, 1.0, 0.5);
    float ahead = 0.5 - 0.5 * dot(view, way);
    float through = (0.35 + 0.9 * ahead * ahead) * (1.0 - 0.75 * direct * shine.x);
    light += shining * deep * leafy * through * (0.07 + 0.16 * shine.x + 0.46 * shine.y);
    float lobe = pow(max(dot(facing, normalize(way + view)), 1e-6), 10.0 + 140.0 * gloss * gloss);
    sheen += shining * lobe * (0.006 + 0.2 * gloss * gloss) * shine.x * direct;
}

float clearness(float away) {
#if FOG == 0
    return clamp((p3d_Fog.end - away) * p3d_Fog.scale, 0.0, 1.0);
#elif FOG == 1
    return exp(-p3d_Fog.density * away);
#elif FOG == 2
    return exp(-p3d_Fog.density * away * p3d_Fog.density * away);
#else
    return 1.0;
#endif
}

#define L p3d_LightSource

void main() {
    float dither = fract(52.982919 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
#ifdef IMPOSTOR
    spot = blend_views();
#else
    vec4 colour = texture2D(colour_map, uv.xy, -0.5);
    if (colour.a < mix(finish.x, 0.01 + 0.98 * fract(7.0 * dither), finish.y)) discard;
#endif
    if (dither < shown.x || dither >= shown.y) discard;

    result = vec4(1.0);
#define SHADOWED(n, caster, pixels) if (is_camera(L[n].shadowViewMatrix)) return;
#define ALL_ROUND(n, caster, pixels, near, far)
    EACH_LIGHT
#undef PLAIN
#undef SHADOWED
#undef ALL_ROUND

#ifdef IMPOSTOR
    albedo = colour.rgb / colour.a;
    glow /= colour.a;
    facing = normalize(axes * normal);
    orm.a = max(orm.a - 0.1, 0.0) / 0.9;
    doubt = 0.06 * length(axes[0]);  // a light sees other views than the camera, so they agree only roughly
#else
    spot = place;
    albedo = colour.rgb * tint;
    vec4 orm = texture2D(orm_map, uv.xy);
    vec3 glow = texture2D(glow_map, uv.xy).rgb;
    facing = normalize(smoothed);
#ifdef GROUND
    vec3 weights = texture2D(splat_map, (uv.zw - splat_extent.xy) / splat_extent.zw).rgb, grain = vec3(0.0);
    vec2 tilt = vec2(0.0);
    add_surface(surface_map0, surface_normals0, surface0, weights.r, grain, tilt);
    add_surface(surface_map1, surface_normals1, surface1, weights.g, grain, tilt);
    add_surface(surface_map2, surface_normals2, surface2, weights.b, grain, tilt);
    add_surface(surface_map3, surface_normals3, surface3, max(1.0 - dot(weights, vec3(1.0)), 0.0), grain, tilt);
    albedo *= grain;
    facing = normalize(facing + mat3(p3d_ModelViewMatrix) * vec3(tilt, 0.0) / length(p3d_ModelViewMatrix[0].xyz));
#else
    vec3 tilt = 2.0 * texture2D(normal_map, uv.xy, -0.5).xyz - 1.0;
    vec3 along = tangent.xyz * inversesqrt(max(dot(tangent.xyz, tangent.xyz), 1e-12));
    facing = normalize((along * tilt.x + cross(facing, along) * tangent.w * tilt.y) * finish.z + facing * max(tilt.z, 0.05));
#endif
    if (!gl_FrontFacing) facing = -facing;
#endif
    albedo *= linear(p3d_ColorScale.rgb);
    occlusion = orm.r;
    gloss = 1.0 - orm.g;
    leafy = min(2.5 * orm.a, 1.0);

    light = linear(p3d_LightModel.ambient.rgb);
#ifdef SIMPLEPBR
    light += sh_coeffs[0] * 0.282095 / 3.1416;
#endif
    // What faces down is lit by the ground, which is darker and warmer than the sky.
    light *= occlusion * mix(vec3(0.85, 0.75, 0.42), vec3(1.0), 0.6 + 0.4 * dot(facing, up));
#define LIT(n, shine) add_light(L[n].color.rgb, L[n].position, L[n].attenuation, L[n].spotDirection, L[n].spotCosCutoff, L[n].spotExponent, shine);
#define PLAIN(n) LIT(n, vec2(1.0))
#define SHADOWED(n, caster, pixels) LIT(n, unshadowed(caster.shadowMap, L[n].shadowViewMatrix, towards(L[n].position), pixels))
#define ALL_ROUND(n, caster, pixels, near, far) LIT(n, unshadowed_all_round(caster.shadowMap, L[n].shadowViewMatrix, L[n].position.xyz, pixels, near, far))
    EACH_LIGHT

    vec3 shade = albedo * light + sheen + glow * finish.w;
#ifndef LINEAR
    shade = developed(shade);
#endif
    result = vec4(mix(p3d_Fog.color.rgb, shade, clearness(abs(spot.z))), 1.0);
}
