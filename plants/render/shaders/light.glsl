// All light is linear until `developed` turns it into sRGB.

uniform sampler2D shadow;
uniform sampler2D sky;  // see sky_map in light.py
uniform sampler2D spill;  // see spill_map in glow.py
uniform mat4 to_sun;
uniform mat4 to_sky;
uniform mat4 to_spill;
uniform vec3 sun_box;  // the shadow map's width and depth in metres, and its width in pixels
uniform vec3 sun;
uniform vec4 details;  // the sample's number, the grid's step, a typical plant's height
uniform vec3 sun_light;
uniform vec3 sky_light;
uniform vec3 eye;
uniform vec3 lamp;  // the direction of the light beside the viewer
uniform vec3 lamp_light;
uniform vec3 bounce_light;
uniform float pallor;

const float SUN_SIZE = 0.055;  // how fast a shadow blurs with distance

// 1 inside a light's window, fading to 0 at its edge.
float within(vec2 clip) {
    return clamp((1.0 - max(abs(clip.x), abs(clip.y))) * 12.0, 0.0, 1.0);
}

// How much of the sun reaches a place whose lit side faces `outward`.
float sunlight(vec3 place, vec3 outward) {
    float texel = 1.0 / sun_box.z;
    vec3 clip = (to_sun * vec4(place + outward * 1.6 * texel * sun_box.x, 1.0)).xyz;
    vec3 here = clip * 0.5 + 0.5;
    float depth = here.z - texel * sun_box.x / sun_box.y;
    float nearer = min(depth, 0.9999);
#ifdef DRAFT
    vec2 corner = here.xy * sun_box.z - 0.5;
    ivec2 cell = clamp(ivec2(corner), ivec2(0), ivec2(int(sun_box.z) - 2));
    vec4 lit = step(nearer, vec4(
        texelFetch(shadow, cell, 0).r, texelFetch(shadow, cell + ivec2(1, 0), 0).r,
        texelFetch(shadow, cell + ivec2(0, 1), 0).r, texelFetch(shadow, cell + ivec2(1, 1), 0).r));
    vec2 share = fract(corner);
    float light = mix(mix(lit.x, lit.y, share.x), mix(lit.z, lit.w, share.x), share.y);
#else
    // Percentage-closer soft shadows (Fernando, 2005), on a spiral that turns from pixel to pixel.
    vec3 facing = mat3(to_sun) * outward * vec3(sun_box.xx, sun_box.y);
    vec2 slope = facing.xy / max(-facing.z, 0.7) * sun_box.x / sun_box.y;
    float turn = 6.2831853 * (fract(52.982919 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))))
        + 0.618034 * details.x);
    const mat2 GOLDEN = mat2(-0.7373688, 0.6754903, -0.6754903, -0.7373688);
    vec2 arm = vec2(cos(turn), sin(turn));
    float widest = max(SUN_SIZE * 1.3 * details.z / sun_box.x, 1.5 * texel);
    vec2 blockers = vec2(0.0, 1e-6);
    for (int tap = 0; tap < 5; tap++) {
        vec2 aside = arm * widest * float(tap) / 4.0;
        float found = textureLod(shadow, here.xy + aside, 0.0).r;
        float gap = depth + min(dot(aside, slope), 0.0) - found;
        blockers += gap > 0.0 && found < 0.9999 ? vec2(gap, 1.0) : vec2(0.0);
        arm = GOLDEN * arm;
    }
    float blur = clamp(SUN_SIZE * blockers.x / blockers.y * sun_box.y / sun_box.x, 1.2 * texel, widest);
    float light = 0.0;
    for (int tap = 0; tap < 10; tap++) {
        vec2 aside = arm * blur * sqrt((float(tap) + 0.5) / 10.0);
        float level = min(depth + min(dot(aside, slope), 0.0), 0.9999);
        light += 0.1 * step(level, textureLod(shadow, here.xy + aside, 0.0).r);
        arm = GOLDEN * arm;
    }
#endif
    return mix(1.0, light, within(clip.xy));
}

// How open a place is to the sky, and how bright it would be as ground beside the plants' feet; 0 to 1.
vec2 openness(vec3 place) {
    vec2 clip = (to_sky * vec4(place, 1.0)).xy;
    vec3 around = textureLod(sky, clip * 0.5 + 0.5, 0.0).rgb;
    vec2 over = max(around.rg - place.z, 0.0) / details.z;
    float known = within(clip);
    return vec2(1.0 / (1.0 + dot(over, vec2(1.0, 2.0)) * known), 1.0 - 0.8 * around.b * known);
}

vec3 faded(vec3 albedo) {
    return mix(albedo, vec3(dot(albedo, vec3(0.25, 0.55, 0.2))), pallor);
}

// The light of the glowing things round a place. It falls on what faces up below them, and down above them.
vec3 spilt_light(vec3 place, vec3 facing) {
    vec2 clip = (to_spill * vec4(place, 1.0)).xy;
    vec4 around = textureLod(spill, clip * 0.5 + 0.5, 0.0);
    float below = (around.a - place.z) / details.z;
    float far = max(abs(below) - 1.0, 0.0);
    float edge = 1.0 - smoothstep(0.75, 1.0, max(abs(clip.x), abs(clip.y)));
    return around.rgb * edge * (1.1 + 1.0 * facing.z * clamp(4.0 * below, -1.0, 1.0)) / (1.0 + far * far);
}

// Bright colours roll off without changing hue, and all below the knee stay as they were painted.
vec3 developed(vec3 light) {
    const float KNEE = 0.72;
    float peak = max(max(light.r, light.g), max(light.b, KNEE));
    float rolled = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    light = max(mix(light * rolled / peak, vec3(rolled), 1.0 - 1.0 / (0.2 * (peak - rolled) + 1.0)), 0.0);
    return mix(light * 12.92, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}
