uniform mat4 to_clip;
uniform vec4 details;  // its last number is the pixels across a metre that is a metre away
uniform vec3 exposure;  // how the light compares with the day's

in vec4 p3d_Vertex;
in vec4 look;  // the plant's colour and radius

out vec3 colour;

void main() {
    colour = look.rgb * exposure;
    gl_Position = to_clip * p3d_Vertex;
    gl_PointSize = clamp(0.55 * look.w * details.w / gl_Position.w, 1.5, 16.0);
}
