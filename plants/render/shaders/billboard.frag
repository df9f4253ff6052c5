#ifndef DEPTH
#include "light.glsl"
#include "air.glsl"
#include "daylight.glsl"
#endif

uniform sampler2D colours;  // both are times the cover: see portrait.frag
uniform sampler2D shapes;

in vec3 place;
in vec2 uv;
flat in vec3 right;
flat in vec3 up;
flat in vec3 back;

out vec4 result;

void main() {
    vec4 colour = texture(colours, uv);
#ifdef DEPTH
    if (colour.a < 0.5) discard;
#else
    vec4 shape = texture(shapes, uv) / max(colour.a, 0.01);
    if (colour.a < 0.4) discard;
    vec3 root = colour.rgb / colour.a, tilt = shape.xyz * 2.0 - 1.0;
    vec3 facing = right * tilt.x + up * tilt.y + normalize(back) * sqrt(max(1.0 - dot(tilt.xy, tilt.xy), 0.0));
    vec3 shade = daylit(place + back * tilt.z, normalize(facing), faded(root * root), 0.92, shape.a, 0.2);
    result = vec4(developed(hazy(shade, place)), 1.0);
#endif
}
