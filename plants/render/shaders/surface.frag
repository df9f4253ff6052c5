#include "alpha.glsl"
#include "light.glsl"

#ifdef DRAFT
#define image rough_image
#endif

uniform sampler2D image;
uniform float roughness;
uniform vec3 eye;
uniform vec3 lamp;  // a weak light beside the viewer, so that no side of a plant is flat

in vec3 place;
in vec3 normal;
in vec3 colour;
in vec2 uv;
in vec3 marks;

out vec4 result;

void main() {
    vec4 painted = texture(image, uv, -0.5);
#ifdef CUTOUT
    if (is_hole(painted.a, 0.45, details.x)) discard;
#endif
    vec3 albedo = painted.rgb * colour;
    vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
    vec3 view = normalize(eye - place);
    float thin = marks.x;

    float towards = dot(facing, sun);
    float lit = sunlight(place, towards < 0.0 && thin > 0.5 ? -facing : facing);
    vec2 around = openness(place + facing * 0.06 * details.z * (1.0 - marks.z * facing.z));
    float open = around.x;
    albedo *= mix(1.0, around.y, marks.z * max(facing.z, 0.0));
    float direct = max(towards, 0.0);
    direct = direct * (1.25 - 0.25 * direct);

    vec3 light = SUN * direct * mix(0.06, 1.0, lit);
    light += mix(BOUNCE * mix(open, 1.0, 0.55), SKY * mix(open, 1.0, 0.15), facing.z * 0.5 + 0.5);
    light += vec3(0.18, 0.175, 0.17) * max(dot(facing, lamp), 0.0) * mix(open, 1.0, 0.4);
    // Light that has passed through a leaf or into flesh takes on more of its colour.
    vec3 deep = albedo / max(max(albedo.r, albedo.g), max(albedo.b, 0.02));
    light += SUN * deep * (0.6 * thin * max(-towards, 0.0) * lit + 0.07 * open * (1.0 - direct * lit));

    float gloss = 1.0 - roughness;
    float sharpness = 10.0 + 140.0 * gloss * gloss;
    float highlight = pow(max(dot(facing, normalize(sun + view)), 0.0), sharpness) * (0.012 + 0.35 * gloss * gloss);
    float edge = 1.0 - abs(dot(facing, view));
    float rim = edge * edge * edge * open * (1.0 - 0.7 * thin) * (facing.z * 0.4 + 0.6);
    vec3 shade = albedo * light + SUN * highlight * lit * direct + SKY * rim * (0.06 + 0.45 * albedo);

    result = vec4(developed(shade), 1.0 - marks.y);
}
