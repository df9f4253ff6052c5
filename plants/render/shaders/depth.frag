#include "alpha.glsl"

uniform sampler2D rough_image;

in vec2 uv;

void main() {
#ifdef CUTOUT
    if (is_hole(textureLod(rough_image, uv, 0.0).a, 0.5, 0.0)) discard;
#endif
}
