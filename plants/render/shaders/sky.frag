#include "light.glsl"
#include "air.glsl"
#include "daylight.glsl"

uniform sampler2D grain;
uniform vec3 zenith_light;
uniform vec4 cloud_light;  // and how bright the stars are
uniform float plain;       // the height of the land round a patch

in vec3 ray;

out vec4 result;

const vec3 DARK_MEADOW = vec3(0.075, 0.125, 0.035);
const vec3 LIGHT_MEADOW = vec3(0.135, 0.180, 0.050);

float noise(vec2 at) {
    return textureLod(grain, at, 0.0).r;
}

float cloud(vec2 at) {
    return noise(at * 0.085) + 0.25 * (noise(at * 0.37) - 0.5);
}

vec3 stars(vec3 ahead) {
    vec3 cell = floor(ahead * 90.0);
    vec3 chance = fract(sin(cell * mat3(127.1, 311.7, 74.7, 269.5, 183.3, 246.1, 113.5, 271.9, 124.6)) * 437.585);
    float away = length(ahead * 90.0 - cell - 0.25 - 0.5 * chance);
    return vec3(0.8, 0.9, 1.0) * (1.0 - smoothstep(0.03, 0.16, away)) * pow(chance.x, 5.0);
}

vec3 heavens(vec3 ahead) {
    float up = max(ahead.z, 0.0), near_sun = max(dot(ahead, sun), 0.0);
    vec3 light = mix(zenith_light, haze_light(ahead), pow(1.0 - up, 3.5));
    light += glow_light * (0.35 * pow(near_sun, 8.0) + pow(near_sun, 120.0));
    light += sun_light * 6.0 * smoothstep(0.9994, 0.9997, near_sun) + cloud_light.a * up * stars(ahead);

    // A cloud is bright on the side where it thins out towards the sun.
    vec2 at = ahead.xy / (up + 0.22);
    float thickness = cloud(at), sunny = clamp(0.62 + 4.0 * (thickness - cloud(at + 0.12 * sun.xy)), 0.0, 1.0);
    vec3 vapour = mix(mix(horizon_light, zenith_light, 0.2), cloud_light.rgb, sunny) + glow_light * pow(near_sun, 6.0);
    light = mix(light, vapour, smoothstep(0.53, 0.68, thickness) * smoothstep(0.0, 0.16, up) * 0.92);

    // Ranges of hills, each nearer, lower and darker than the last.
    vec2 around = normalize(ahead.xy);
    for (float range = 0.0; range < 3.0; range++) {
        float top = (noise(around * (0.03 + 0.012 * range) + 0.31 * range) - 0.22) * (0.17 - 0.055 * range);
        vec3 land = mix(haze_light(ahead) * 0.85, LIGHT_MEADOW * (sky_light + sun_light * 0.3), 0.16 + 0.13 * range);
        light = mix(light, land * mix(vec3(0.9, 0.96, 1.04), vec3(1.0), range / 2.0), step(ahead.z, max(top, 0.002)));
    }
    return light;
}

void main() {
    vec3 ahead = normalize(ray), light;
    if (ahead.z < 0.0 && eye.z > plain) {
        vec3 place = eye + ahead * min((plain - eye.z) / ahead.z, 700.0);
        float near = 1.0 / (1.0 + 0.1 * distance(place, eye));
        float mottle = noise(place.xy * 0.013) + near * (noise(place.xy * 0.31) - 0.5);
        vec3 albedo = faded(mix(DARK_MEADOW, LIGHT_MEADOW, mottle));
        light = hazy(daylit(place, vec3(0.0, 0.0, 1.0), albedo, 1.0, 0.0, 0.0), place);
    } else {
        light = heavens(ahead);
    }
    result = vec4(developed(light) + (pixel_noise() - 0.5) / 255.0, 1.0);
}
