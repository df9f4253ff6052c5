#version 120
// Wind for a Sporeling .bam or .egg in Panda3D, with wind.frag. CC0: copy it and change it freely.

uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
uniform mat3 p3d_NormalMatrix;
uniform float osg_FrameTime;
uniform vec2 wind;  // the way it blows; its length is how far a tip sways, in metres

attribute vec4 p3d_Vertex;
attribute vec3 p3d_Normal;
attribute vec3 p3d_Tangent;
attribute vec3 p3d_Binormal;
attribute vec4 p3d_Color;
attribute vec2 p3d_MultiTexCoord0;
attribute vec2 p3d_MultiTexCoord1;  // the bend weight, 0 at the root, and the plant's phase

varying vec3 place;
varying mat3 frame;  // towards rising U, towards rising V, and the normal
varying vec4 tint;
varying vec2 uv;

void main() {
    // Copies of a shared plant have one phase, so the node's position adds to it. The vertex's own
    // position must not, or caps would ripple.
    float turn = 6.2831853 * p3d_MultiTexCoord1.y + dot(p3d_ModelMatrix[3].xy, vec2(7.3, 5.1));
    float along = 0.6 * sin(1.7 * osg_FrameTime + turn) + 0.4 * sin(0.6 * osg_FrameTime);
    float across = 0.3 * sin(2.3 * osg_FrameTime + 2.0 * turn);
    vec4 world = p3d_ModelMatrix * p3d_Vertex;
    world.xy += (wind * along + vec2(-wind.y, wind.x) * across) * p3d_MultiTexCoord1.x;

    vec4 seen = p3d_ViewMatrix * world;
    place = seen.xyz;
    frame = p3d_NormalMatrix * mat3(p3d_Tangent, -p3d_Binormal, p3d_Normal);
    tint = p3d_Color;
    uv = p3d_MultiTexCoord0;
    gl_Position = p3d_ProjectionMatrix * seen;
}
