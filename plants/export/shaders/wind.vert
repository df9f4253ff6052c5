#version 120
// Wind for a Sporeling .bam or .egg in Panda3D, with wind.frag. CC0: copy it and change it freely.

uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
uniform mat3 p3d_NormalMatrix;
uniform float osg_FrameTime;
uniform vec2 wind;  // the way it blows; its length is how far a tip sways for each metre of plant: 0.05 is a breeze

attribute vec4 p3d_Vertex;
attribute vec3 p3d_Normal;
attribute vec3 p3d_Tangent;
attribute vec3 p3d_Binormal;
attribute vec4 p3d_Color;
attribute vec2 p3d_MultiTexCoord0;
attribute vec2 p3d_MultiTexCoord1;  // the bend weight, 0 at the root, and the plant's phase
attribute vec4 wind_motion;  // the plant's size, 0.5 + the leaf's flutter, and the limb's sway and phase

varying vec3 place;
varying mat3 frame;  // towards rising U, towards rising V, and the normal
varying vec4 tint;
varying vec2 uv;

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
    // Copies of a shared plant have one phase, so the node's position adds to it. The vertex's own
    // position must not, or caps would ripple.
    float turn = 6.2831853 * p3d_MultiTexCoord1.y + dot(p3d_ModelMatrix[3].xy, vec2(7.3, 5.1));
    float scale = length(p3d_ModelMatrix[2].xyz);
    vec4 world = p3d_ModelMatrix * p3d_Vertex;
    vec3 move = breeze(osg_FrameTime, turn, p3d_MultiTexCoord1.x, wind_motion, scale, p3d_Vertex.xyz) / 0.05;
    world.xyz += vec3(wind * move.x + vec2(-wind.y, wind.x) * move.y, length(wind) * move.z);

    vec4 seen = p3d_ViewMatrix * world;
    place = seen.xyz;
    frame = p3d_NormalMatrix * mat3(p3d_Tangent, -p3d_Binormal, p3d_Normal);
    tint = p3d_Color;
    uv = p3d_MultiTexCoord0;
    gl_Position = p3d_ProjectionMatrix * seen;
}
