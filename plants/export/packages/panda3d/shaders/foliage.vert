// Copies of a plant, for foliage.py, which puts a version and its switches above this. CC0.

uniform mat4 p3d_ModelViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
uniform float osg_FrameTime;
uniform vec2 wind;
uniform vec3 eye;  // its x and y, and its height over the highest root
uniform vec4 level;  // where it begins and ends, the draw distance, and the share over which levels dissolve

attribute vec4 p3d_Vertex;
attribute vec3 p3d_Normal;
attribute vec4 p3d_Tangent;
attribute vec3 plant_position;
attribute vec4 plant_rotation;
attribute float plant_scale;

varying vec3 place;  // in view space
varying vec3 up;
varying vec2 shown;  // the part of a dither, from 0 to 1, that this level draws

#ifdef IMPOSTOR
attribute vec4 impostor_corner;
attribute vec4 impostor_views;
varying vec3 centre;
varying mat3 axes;
varying vec4 views;

#include impostor.vert face_camera
#else
attribute vec4 p3d_Color;
attribute vec2 p3d_MultiTexCoord0;
attribute vec2 wind_bend;  // the weight, and the plant's phase
attribute vec4 wind_motion;
varying vec3 smoothed;
varying vec4 tangent;
varying vec3 tint;
varying vec4 uv;  // and the place on the map

#include wind.vert trunk breeze
#endif

vec3 turned(vec3 v) {
    return v + 2.0 * cross(plant_rotation.xyz, cross(plant_rotation.xyz, v) + plant_rotation.w * v);
}

void main() {
    float away = length(vec3(plant_position.xy - eye.xy, eye.z));
    shown = 1.0 - clamp((level.yx - away) / max(level.yx * level.w, 1e-6), 0.0, 1.0);
    // Each plant shrinks away at a distance of its own, so that no edge is seen.
    float chance = fract(dot(fract(plant_position.xy * 7.31), vec2(37.7, 91.3)));
    float scale = plant_scale * clamp((mix(0.62, 0.98, chance) - away / level.z) / 0.2, 0.0, 1.0);
    if (shown.x >= shown.y || scale <= 0.0) {
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
        return;
    }
    mat3 turn = mat3(turned(vec3(1.0, 0.0, 0.0)), turned(vec3(0.0, 1.0, 0.0)), turned(vec3(0.0, 0.0, 1.0)));
    up = normalize(p3d_ModelViewMatrix[2].xyz);
#ifdef IMPOSTOR
    mat4 pose = mat4(turn * scale);
    pose[3] = vec4(plant_position, 1.0);
    face_camera(p3d_ModelViewMatrix * pose);
#else
    float phase = 6.2831853 * wind_bend.y + dot(plant_position.xy, vec2(7.3, 5.1));
    vec3 move = breeze(osg_FrameTime, phase, wind_bend.x, wind_motion, scale, p3d_Vertex.xyz) / 0.05;
    vec3 point = plant_position + turn * p3d_Vertex.xyz * scale;
    point += vec3(wind * move.x + vec2(-wind.y, wind.x) * move.y, length(wind) * move.z);

    place = (p3d_ModelViewMatrix * vec4(point, 1.0)).xyz;
    turn = mat3(p3d_ModelViewMatrix) * turn;
    smoothed = turn * p3d_Normal;
    tangent = vec4(turn * p3d_Tangent.xyz, p3d_Tangent.w);
    tint = p3d_Color.rgb;
    uv = vec4(p3d_MultiTexCoord0, point.xy);
    gl_Position = p3d_ProjectionMatrix * vec4(place, 1.0);
#endif
}
