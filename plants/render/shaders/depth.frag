uniform sampler2D image;

in vec2 uv;

void main() {
#ifdef CUTOUT
    if (textureLod(image, uv, 0.0).a < 0.5) discard;
#endif
}
