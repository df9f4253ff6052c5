#include "light.glsl"

uniform sampler2D grain;
uniform vec4 floor_disc;
uniform vec3 haze;  // the background, in sRGB

in vec3 place;

out vec4 result;

const vec3 DARK_MOSS = vec3(0.088, 0.110, 0.066);
const vec3 LIGHT_MOSS = vec3(0.122, 0.137, 0.076);

float lines(vec2 cells) {
    vec2 width = fwidth(cells);
    vec2 away = abs(fract(cells - 0.5) - 0.5) / width;
    return (1.0 - min(min(away.x, away.y), 1.0)) * (1.0 - smoothstep(0.08, 0.3, max(width.x, width.y)));
}

void main() {
    vec2 aside = (place.xy - floor_disc.xy) / floor_disc.w;
    float cloud = textureLod(grain, aside * 0.45, 0.0).r;
    vec3 albedo = faded(mix(DARK_MOSS, LIGHT_MOSS, cloud));
    vec2 around = openness(place);
    vec3 light = sun_light * sun.z * mix(0.1, 1.0, sunlight(place, vec3(0.0, 0.0, 1.0))) + sky_light * around.x;
#ifdef GLOW
    light += spilt_light(place, vec3(0.0, 0.0, 1.0));
#endif
    vec3 shade = developed(albedo * light * around.y);
    if (details.y > 0.0) {
        float ink = 0.04 * lines(place.xy / details.y) + 0.07 * lines(place.xy / (10.0 * details.y));
        shade += ink * min(0.4 + 1.25 * sky_light.g, 1.0);
    }
    float fade = 1.0 - smoothstep(0.35, 2.3, length(aside));
    // A little noise keeps so slow a gradient from showing bands.
    float dither = (fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5) / 255.0;
    result = vec4(mix(haze, shade, fade * fade * (2.0 - fade)) + dither * step(0.001, fade), 1.0);
}
