uniform mat4 to_clip;
uniform vec4 floor_disc;  // the centre of the floor, and the scene's radius

in vec4 p3d_Vertex;

out vec3 place;

void main() {
    place = floor_disc.xyz + p3d_Vertex.xyz * floor_disc.w * 3.0;
    gl_Position = to_clip * vec4(place, 1.0);
}
