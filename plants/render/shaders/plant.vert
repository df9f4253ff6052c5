uniform mat4 to_clip;
uniform vec2 wind;       // seconds, and metres of sway
uniform vec4 selection;  // how far the selected plant is dragged, and its number

in vec4 p3d_Vertex;
in vec3 direction;
in vec3 tint;
in vec2 coordinates;
in vec4 traits;  // plant, phase, bend weight, thinness
in vec4 copy_x;
in vec4 copy_y;
in vec4 copy_z;
in vec2 copy_plant;

out vec3 place;
out vec3 normal;
out vec3 colour;
out vec2 uv;
out vec3 marks;  // whether it is thin, selected, and scenery

void main() {
    place = vec3(dot(copy_x, p3d_Vertex), dot(copy_y, p3d_Vertex), dot(copy_z, p3d_Vertex));
    normal = normalize(vec3(dot(copy_x.xyz, direction), dot(copy_y.xyz, direction), dot(copy_z.xyz, direction)));

    // The same motion as the shaders in plants/export/shaders.
    float turn = 6.2831853 * (traits.y + copy_plant.y);
    float along = 0.6 * sin(1.7 * wind.x + turn) + 0.4 * sin(0.6 * wind.x);
    float across = 0.3 * sin(2.3 * wind.x + 2.0 * turn);
    place.xy += vec2(along, across) * traits.z * wind.y;

    float selected = float(abs(traits.x + copy_plant.x - selection.w) < 0.5);
    place += selection.xyz * selected;
    colour = tint;
    uv = coordinates;
    marks = vec3(traits.w, selected, float(traits.x < -0.5));
    gl_Position = to_clip * vec4(place, 1.0);
}
