#include "alpha.glsl"
#include "light.glsl"
#ifdef OUTDOORS
#include "air.glsl"
#include "daylight.glsl"
#endif

#ifdef DRAFT
#define image rough_image
#define orm rough_orm
#define emission rough_emission
#endif

uniform sampler2D image;
uniform sampler2D orm;  // occlusion, roughness, metalness, translucency
uniform sampler2D normal_map;
uniform float bumpy;    // 1 where there is a normal map
uniform sampler2D emission;
uniform vec3 emission_factor;

in vec3 place;
in vec3 normal;
in vec3 colour;
in vec2 uv;
in vec3 marks;

out vec4 result;

// The front's normal under the normal map. The tangents come from how place and UV change across the screen
// (Schüler, "Normal mapping without precomputed tangents", 2006), so each half of a mirrored part has its own.
vec3 bumped(vec3 front) {
    vec3 across = dFdx(place), up = dFdy(place);
    vec2 uv_across = dFdx(uv), uv_up = dFdy(uv);
    float side = sign(uv_across.x * uv_up.y - uv_across.y * uv_up.x);
    vec3 along_u = (across * uv_up.y - up * uv_across.y) * side;
    vec3 along_v = (up * uv_across.x - across * uv_up.x) * side;
    along_u -= front * dot(front, along_u);
    vec3 tangent = along_u * inversesqrt(max(dot(along_u, along_u), 1e-36));
    vec3 bitangent = cross(front, tangent);
    bitangent *= sign(dot(bitangent, along_v));
    vec3 tilt = texture(normal_map, uv, -0.5).xyz * 2.0 - 1.0;
    return normalize((tangent * tilt.x + bitangent * tilt.y) * bumpy + front * max(tilt.z, 0.05));
}

// A broad, faint sheen on a dry surface, which gathers into a soft-edged blot of light on a wet one.
float highlight(vec3 facing, vec3 halfway, float gloss, float wet) {
    float lobe = pow(max(dot(facing, halfway), 0.0), 10.0 + 140.0 * gloss * gloss);
    return mix(lobe, smoothstep(0.1, 0.75, lobe), wet) * (0.012 + 0.35 * gloss * gloss + 0.8 * wet * wet);
}

void main() {
    vec4 painted = texture(image, uv, -0.5);
    vec4 finish = texture(orm, uv);
    vec3 front = normalize(normal);
    vec3 smoothed = gl_FrontFacing ? front : -front;
#ifdef BUMP
    vec3 facing = bumped(front) * (gl_FrontFacing ? 1.0 : -1.0);
#else
    vec3 facing = smoothed;
#endif
#ifdef GLOW
    vec3 glow = texture(emission, uv).rgb * emission_factor;
#endif
#ifdef CUTOUT
    if (is_hole(painted.a, 0.45, details.x)) discard;
#endif
    vec3 albedo = faded(painted.rgb * colour);
    vec3 view = normalize(eye - place);
    float thin = marks.x, occlusion = finish.r, gloss = 1.0 - finish.g, metal = finish.b, translucency = finish.a;

#ifdef OUTDOORS
    if (thin < 0.5 && !gl_FrontFacing) facing = -facing;  // the ground beyond the rim is a mirror image
    vec3 shade = daylit(place, facing, albedo, occlusion, translucency, gloss);
#ifdef GLOW
    shade += glow;
#endif
    result = vec4(developed(hazy(shade, place)), 1.0 - marks.y);
#else
    float towards = dot(smoothed, sun);
    float lit = sunlight(place, towards < 0.0 && thin > 0.5 ? -smoothed : smoothed);
    vec2 around = openness(place + smoothed * 0.06 * details.z * (1.0 - marks.z * smoothed.z));
    float open = around.x;
    albedo *= mix(1.0, around.y, marks.z * max(smoothed.z, 0.0));
    // No bump catches the sun on the side that is turned from it.
    float direct = clamp(dot(facing, sun), 0.0, max(4.0 * towards, 0.0));
    direct = direct * (1.25 - 0.25 * direct);

    vec3 ambient = mix(bounce_light * mix(open, 1.0, 0.55), sky_light * mix(open, 1.0, 0.15), facing.z * 0.5 + 0.5);
    ambient += lamp_light * max(dot(facing, lamp), 0.0) * mix(open, 1.0, 0.4);
#ifdef GLOW
    ambient += spilt_light(place, facing);
#endif
    vec3 light = sun_light * direct * mix(0.06, 1.0, lit) * mix(occlusion, 1.0, 0.6) + ambient * occlusion;

    // Light that has passed through a leaf or into flesh takes on more of its colour. Through a leaf it is
    // yellower too, and brightest towards the sun.
    vec3 deep = albedo / max(max(albedo.r, albedo.g), max(albedo.b, 0.02));
    vec3 passed = vec3(0.0);
    if (thin > 0.5) {
        float behind = max(-towards, 0.0), ahead = max(-dot(view, sun), 0.0);
        float through = 1.3 * sqrt(behind) + 1.5 * ahead * ahead * smoothstep(-0.15, 0.15, -towards);
        passed = lit * (0.4 * behind * deep + translucency * through * sqrt(deep) * vec3(1.15, 1.0, 0.6));
    }
    float soaked = (0.07 + 0.3 * translucency * (1.0 - 0.6 * thin)) * open * (1.0 - direct * lit);
    light += sun_light * (passed + deep * soaked * occlusion);

    float wet = smoothstep(0.4, 0.8, gloss);
    float edge = 1.0 - abs(dot(facing, view));
    float rim = edge * edge * edge * open * (1.0 - 0.7 * thin) * (facing.z * 0.4 + 0.6);
    vec3 shine = sun_light * highlight(facing, normalize(sun + view), gloss, wet) * lit * direct;
    // What is wet also mirrors the high sky and a window above the lamp, which keep it wet in the shade.
    vec3 window = normalize(normalize(lamp + vec3(0.0, 0.0, 0.8)) + view);
    shine += lamp_light * 1.3 * wet * open * smoothstep(0.965, 0.994, dot(facing, window));
    float skyward = 2.0 * dot(facing, view) * facing.z - view.z;
    shine += sky_light * wet * open * smoothstep(0.45, 0.7, skyward) * (0.025 + 0.6 * edge * edge * edge);
    shine = shine * mix(vec3(1.0), 3.0 * albedo, metal) + sky_light * rim * (0.06 + 0.45 * albedo);
    vec3 shade = albedo * light * (1.0 - 0.45 * metal) + shine * occlusion;
#ifdef GLOW
    shade += glow;
#endif

    result = vec4(developed(shade), 1.0 - marks.y);
#endif
}
