uniform sampler2D halo;  // sRGB

in vec2 uv;

out vec4 result;

// It is laid over the picture as a screen. Its alpha of 0 leaves the mark on the selected plant.
void main() {
    float dither = (fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5) / 255.0;
    result = vec4(textureLod(halo, uv, 0.0).rgb + dither, 0.0);
}
