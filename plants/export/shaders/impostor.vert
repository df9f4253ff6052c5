#version 120
// Impostors in a Sporeling .bam or .egg in Panda3D, with impostor.frag. CC0: copy it and change it freely.
//
//     for node in model.find_all_matches("**/=impostor"):
//         node.set_attrib(ShaderAttrib.make(Shader.load(Shader.SL_GLSL, "impostor.vert", "impostor.frag")), 2)
//
// Of each plant's crossed cards, the level one is turned to the camera and the others are hidden.

uniform mat4 p3d_ModelViewMatrix;
uniform mat4 p3d_ProjectionMatrix;

attribute vec4 p3d_Vertex;
attribute vec3 p3d_Normal;
attribute vec3 p3d_Tangent;
attribute vec4 impostor_corner;  // from the plant's centre, and its radius: negative below, and 0 on upright cards
attribute vec4 impostor_views;  // the first tile, views along a side, a tile's share of the atlas, 1 for simplepbr

varying vec3 centre;  // in view space
varying mat3 axes;  // the plant's, in view space, each as long as its radius
varying vec3 place;  // in view space
varying vec4 views;

// Turns a card to the camera. `model_view` is from the mesh's space.
void face_camera(mat4 model_view) {
    float side = sign(impostor_corner.w);
    vec3 x = normalize(p3d_Tangent.xyz), z = normalize(p3d_Normal) * side;
    mat3 turn = mat3(x, cross(z, x), z);
    centre = (model_view * vec4(p3d_Vertex.xyz - turn * impostor_corner.xyz, 1.0)).xyz;
    axes = mat3(model_view) * turn * abs(impostor_corner.w);
    views = impostor_views;

    float radius = length(axes[0]);
    bool is_flat = p3d_ProjectionMatrix[3][3] == 1.0;  // an orthographic lens, such as the sun's
    vec3 front = is_flat ? vec3(0.0, 0.0, 1.0) : normalize(-centre);
    vec3 right = normalize(vec3(front.z + 1e-6, 0.0, -front.x));
    float reach = is_flat ? radius : radius * inversesqrt(max(1.0 - radius * radius / dot(centre, centre), 0.1));
    vec2 corner = sign(impostor_corner.xy) * reach;
    place = centre + right * corner.x + cross(front, right) * corner.y;
    gl_Position = side == 0.0 ? vec4(2.0, 2.0, 2.0, 1.0) : p3d_ProjectionMatrix * vec4(place, 1.0);
}

void main() {
    face_camera(p3d_ModelViewMatrix);
}
