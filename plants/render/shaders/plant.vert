uniform mat4 to_clip;
uniform vec2 wind;       // seconds, and 1 if it blows
uniform vec4 selection;  // how far the selected plant is dragged, and its number

in vec4 p3d_Vertex;
in vec3 direction;
in vec3 tint;
in vec2 coordinates;
in vec4 traits;  // plant, phase, bend weight, thinness
in vec4 wind_motion;
in vec4 copy_x;
in vec4 copy_y;
in vec4 copy_z;
in vec2 copy_plant;

out vec3 place;
out vec3 normal;
out vec3 colour;
out vec2 uv;
out vec3 marks;  // whether it is thin, selected, and scenery

// These two are as in plants/export/shaders/wind.vert.
// The trunk's sway along the wind and across it, from -1 to 1.
vec2 trunk(float time, float turn) {
    return vec2(0.6 * sin(1.7 * time + turn) + 0.4 * sin(0.6 * time), 0.3 * sin(2.3 * time + 2.0 * turn));
}

// Metres along the wind, across it and up, in a breeze. `scale` is the node's, and `point` is the vertex.
vec3 breeze(float time, float turn, float weight, vec4 motion, float scale, vec3 point) {
    if (motion.x == 0.0) return vec3(0.05 * weight * trunk(time, turn), 0.0);  // a model with no size
    // A large plant is stiffer and slower. Two paces are mixed, so that like sizes stay in step.
    float size = motion.x * scale;
    float large = size / (size + 8.0);
    vec2 bend = 0.05 * size * (1.0 - large) * weight * mix(trunk(time, turn), trunk(0.5 * time, turn), large);
    vec3 limb = motion.z * scale * sin(vec3(2.1, 1.5, 2.7) * time + turn + 6.2831853 * motion.w);
    // A leaf shivers by up to 4 cm. The rest, as on a frond, is a long slow wave.
    float flutter = (motion.y - 0.5) * scale;
    float shiver = clamp(flutter, -0.04, 0.04);
    float ripple = dot(point, vec3(3.1, 4.3, 3.7));
    vec3 leaf = shiver * sin(vec3(7.1, 8.9, 11.3) * time + ripple);
    leaf += (flutter - shiver) * sin(vec3(2.5, 1.9, 3.1) * time + turn + 0.15 * ripple);
    float gust = 0.75 + 0.25 * sin(0.6 * time);
    return vec3(bend, 0.0) + gust * vec3(1.0, 0.5, 0.6) * (limb + leaf);
}

void main() {
    place = vec3(dot(copy_x, p3d_Vertex), dot(copy_y, p3d_Vertex), dot(copy_z, p3d_Vertex));
    normal = normalize(vec3(dot(copy_x.xyz, direction), dot(copy_y.xyz, direction), dot(copy_z.xyz, direction)));

    if (wind.y > 0.0) {
        float turn = 6.2831853 * (traits.y + copy_plant.y);
        place += breeze(wind.x, turn, traits.z, wind_motion, length(copy_x.xyz), p3d_Vertex.xyz);
    }

    float selected = float(abs(traits.x + copy_plant.x - selection.w) < 0.5);
    place += selection.xyz * selected;
    colour = tint;
    uv = coordinates;
    marks = vec3(traits.w, selected, float(traits.x < -0.5));
    gl_Position = to_clip * vec4(place, 1.0);
}
