uniform mat4 to_ray;  // from clip space to a direction

in vec4 p3d_Vertex;

out vec3 ray;

void main() {
    ray = mat3(to_ray) * vec3(p3d_Vertex.xy, 1.0);
    gl_Position = vec4(p3d_Vertex.xy, 0.9999995, 1.0);
}
