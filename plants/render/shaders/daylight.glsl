// Light out of doors: two cascades of shadow, leaves that glow, and shade under the canopy. It needs air.glsl.

uniform sampler2D far_shadow;
uniform mat4 to_far_sun;
uniform vec3 far_sun_box;

const float SOAK = 1.6;  // metres of foliage that dim the sun to a third

float pixel_noise() {
    return fract(52.982919 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))) + 0.618034 * details.x);
}

// The share of the sun that reaches a place, and the share that soaks through what is before it.
vec2 cascade(sampler2D map, mat4 to_map, vec3 box, vec3 place, vec3 outward) {
    float texel = box.x / box.z;
    vec3 here = (to_map * vec4(place + outward * 1.8 * texel + sun * 1.5 * texel, 1.0)).xyz * 0.5 + 0.5;
    here.z = min(here.z, 0.9999);
#ifdef DRAFT
    vec2 corner = here.xy * box.z - 0.5, share = fract(corner);
    ivec2 cell = clamp(ivec2(corner), ivec2(0), ivec2(int(box.z) - 2));
    vec4 gaps = here.z - vec4(
        texelFetch(map, cell, 0).r, texelFetch(map, cell + ivec2(1, 0), 0).r,
        texelFetch(map, cell + ivec2(0, 1), 0).r, texelFetch(map, cell + ivec2(1, 1), 0).r);
    vec4 weights = vec4(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec2(1.0 - share.y, share.y).xxyy;
#else
    // Four taps on a cross that turns from pixel to pixel. The inner two keep a grass blade's shadow.
    float turn = 6.2831853 * pixel_noise();
    vec2 arm = vec2(cos(turn), sin(turn)) / box.z, wide = vec2(-arm.y, arm.x) * 1.7;
    vec4 gaps = here.z - vec4(
        textureLod(map, here.xy + 0.7 * arm, 0.0).r, textureLod(map, here.xy - 0.7 * arm, 0.0).r,
        textureLod(map, here.xy + wide, 0.0).r, textureLod(map, here.xy - wide, 0.0).r);
    vec4 weights = vec4(0.25);
#endif
    vec4 soaked = 1.0 / (1.0 + max(gaps, 0.0) * box.y / SOAK);
    return vec2(dot(step(gaps, vec4(0.0)), weights), dot(soaked * soaked, weights));
}

vec2 sunshine(vec3 place, vec3 outward) {
    float near = within((to_sun * vec4(place, 1.0)).xy);
    if (near > pixel_noise()) return cascade(shadow, to_sun, sun_box, place, outward);
    float known = within((to_far_sun * vec4(place, 1.0)).xy);
    return mix(vec2(0.7), cascade(far_shadow, to_far_sun, far_sun_box, place, outward), known);
}

// How open a place is to the sky: see canopy_map in cascades.py.
float under_canopy(vec3 place) {
    vec2 clip = (to_sky * vec4(place, 1.0)).xy;
    vec3 above = textureLod(sky, clip * 0.5 + 0.5, 0.0).rgb;
    return 1.0 - above.r * within(clip) * smoothstep(0.0, 0.7, (above.g - place.z) / above.b);
}

vec3 daylit(vec3 place, vec3 facing, vec3 albedo, float occlusion, float translucency, float gloss) {
    vec3 view = normalize(eye - place);
    float towards = dot(facing, sun), leafy = min(translucency * 2.5, 1.0);
    vec2 shine = sunshine(place, facing * (1.0 - leafy) + sun * leafy);
    float open = under_canopy(place);

    // A leaf takes the sun a little round its side, as a mass of smaller ones would.
    float direct = clamp((towards + 0.35 * leafy) / (1.0 + 0.35 * leafy), 0.0, 1.0);
    vec3 light = sun_light * direct * (1.25 - 0.25 * direct) * shine.x * mix(occlusion, 1.0, 0.6);
    // Under trees the sky is dimmer, and green.
    vec3 overhead = sky_light * mix(vec3(0.66, 0.70, 0.55), vec3(1.0), open);
    vec3 ambient = mix(bounce_light * mix(0.7, 1.0, open), overhead, facing.z * 0.4 + 0.6);
    ambient += lamp_light * max(dot(facing, lamp), 0.0);
#ifdef GLOW
    ambient += spilt_light(place, facing);
#endif
    light += ambient * occlusion;

    // Light that has passed through leaves is deeper in colour, yellower, and brightest towards the sun.
    vec3 deep = sqrt(albedo / max(max(albedo.r, albedo.g), max(albedo.b, 0.02))) * vec3(1.1, 1.0, 0.5);
    float ahead = dot(view, sun) * -0.5 + 0.5;
    float through = (0.35 + 0.9 * ahead * ahead) * (1.0 - 0.75 * direct * shine.x);
    light += sun_light * deep * leafy * through * (0.07 + 0.16 * shine.x + 0.46 * shine.y);

    float lobe = pow(max(dot(facing, normalize(sun + view)), 0.0), 10.0 + 140.0 * gloss * gloss);
    return albedo * light + sun_light * lobe * (0.006 + 0.2 * gloss * gloss) * shine.x * direct;
}

// Through the haze, which is brighter in shafts where the sun gets through to it.
vec3 hazy(vec3 shade, vec3 place) {
    vec3 ahead = place - eye;
    float away = length(ahead), reach = min(away, 30.0), sunny = 0.4;
#ifndef DRAFT
    if (air.z > 0.0) {
        vec3 start = (to_far_sun * vec4(eye, 1.0)).xyz * 0.5 + 0.5;
        vec3 stride = mat3(to_far_sun) * ahead * (0.5 * reach / away / 4.0);
        start += stride * pixel_noise();
        sunny = 0.0;
        for (int tap = 0; tap < 4; tap++) {
            vec3 here = start + stride * float(tap);
            sunny += 0.25 * step(here.z, textureLod(far_shadow, here.xy, 0.0).r);
        }
    }
#endif
    float near_sun = dot(ahead / away, sun) * 0.5 + 0.5;
    near_sun *= near_sun;
    return through_haze(shade, place) + sun_light * air.z * sunny * reach * 0.0011 * near_sun * near_sun;
}
