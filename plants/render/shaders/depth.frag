uniform sampler2D rough_image;

in vec2 uv;

void main() {
#ifdef CUTOUT
    if (textureLod(rough_image, uv, 0.0).a < 0.5) discard;
#endif
}
