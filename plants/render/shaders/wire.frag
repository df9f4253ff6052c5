out vec4 result;

void main() {
    // A little nearer, so that a line wins against the faces on both sides of it.
    gl_FragDepth = gl_FragCoord.z - 0.003 * (1.0 - gl_FragCoord.z);
    result = vec4(0.03, 0.04, 0.05, 0.6);
}
