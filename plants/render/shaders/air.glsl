// The haze out of doors. It needs light.glsl.

uniform vec3 horizon_light;
uniform vec3 glow_light;
uniform vec3 air;  // the haze in a metre of air, the metres from the eye that are clear, and 1 for a walker
uniform vec4 rim;  // the level's least x and y, and its greatest

// The light of deep haze, seen along a direction.
vec3 haze_light(vec3 ahead) {
    float near_sun = dot(ahead, sun) * 0.5 + 0.5;
    near_sun *= near_sun;
    return horizon_light + glow_light * near_sun * near_sun;
}

vec3 through_haze(vec3 shade, vec3 place) {
    vec3 ahead = place - eye;
    float away = length(ahead);
    float beyond = length(max(max(rim.xy - place.xy, place.xy - rim.zw), 0.0));
    float depth = air.x * (max(away - air.y, 0.0) + 0.8 * beyond);
    // Thin haze is bluer than deep haze, which keeps it from greying the shade.
    vec3 share = depth * vec3(0.62, 0.92, 1.15);
    return mix(shade, haze_light(ahead / away) * 0.85, share / (1.0 + share));
}
