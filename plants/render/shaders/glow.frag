#include "alpha.glsl"

uniform sampler2D rough_image;
uniform sampler2D rough_emission;
uniform vec3 emission_factor;

in vec2 uv;

out vec4 result;

// The emission alone, as the root of its share of GLOW_RANGE in glow.py.
void main() {
#ifdef CUTOUT
    if (is_hole(textureLod(rough_image, uv, 0.0).a, 0.5, 0.0)) discard;
#endif
    vec3 light = textureLod(rough_emission, uv, 0.0).rgb * emission_factor / 4.0;
    result = vec4(sqrt(light / max(max(light.r, light.g), max(light.b, 1.0))), 1.0);
}
