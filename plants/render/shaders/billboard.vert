uniform mat4 to_clip;
uniform vec4 viewer;  // a point, or with a last number of 0 the direction towards it

in vec4 p3d_Vertex;  // the plant's centre
in vec4 look;        // its radius, its picture's column, its side from 0 to 3, and the corner

out vec3 place;
out vec2 uv;
flat out vec3 right;  // as the picture has it
flat out vec3 up;
flat out vec3 back;   // as long as the radius

// The rows of pictures are as VIEWS in billboards.py.
void main() {
    vec2 corner = vec2(mod(look.w, 2.0), floor(look.w / 2.0));
    back = normalize(viewer.xyz - p3d_Vertex.xyz * viewer.w);
    right = normalize(vec3(-back.y, back.x, 0.0) + vec3(1e-6, 0.0, 0.0));
    up = cross(back, right);
    right *= look.z > 1.5 ? -1.0 : 1.0;
    float row = back.z > 0.8 ? 3.0 : back.z > 0.3 ? 2.0 : mod(look.z, 2.0);
    uv = (vec2(look.y, row) + corner) / 4.0;
    back *= look.x;
    // Nearer than its middle, so that a slope does not cut into it.
    place = p3d_Vertex.xyz + (right * (2.0 * corner.x - 1.0) + up * (2.0 * corner.y - 1.0)) * look.x;
    gl_Position = to_clip * vec4(place, 1.0);
    vec4 nearer = to_clip * vec4(place + 0.3 * back * viewer.w, 1.0);
    gl_Position.z = nearer.z / nearer.w * gl_Position.w;
}
