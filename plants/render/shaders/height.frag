#include "alpha.glsl"

uniform sampler2D rough_image;

in vec2 uv;

out vec4 result;

// Depth as two bytes, because drivers differ in how they read a depth buffer back.
void main() {
#ifdef CUTOUT
    if (is_hole(textureLod(rough_image, uv, 0.0).a, 0.5, 0.0)) discard;
#endif
    float depth = gl_FragCoord.z * 255.0;
    result = vec4(floor(depth) / 255.0, fract(depth), 0.0, 1.0);
}
