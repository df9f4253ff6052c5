in vec3 colour;

out vec4 result;

void main() {
    vec2 aside = gl_PointCoord - 0.5;
    float away = dot(aside, aside);
    if (away > 0.27) discard;
    result = vec4(pow(colour * (0.9 - 1.6 * away), vec3(1.0 / 2.2)), 1.0);
}
