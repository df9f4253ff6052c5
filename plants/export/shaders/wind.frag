#version 120
// Ambient light, two directional or point lights, cut-outs and exponential fog, for wind.vert. CC0.

uniform sampler2D p3d_Texture0;
uniform struct { vec4 ambient; } p3d_LightModel;
uniform struct { vec4 color; vec4 position; } p3d_LightSource[2];
uniform struct { vec4 color; float density; } p3d_Fog;

varying vec3 place;
varying vec3 normal;
varying vec4 tint;
varying vec2 uv;

void main() {
    vec4 colour = texture2D(p3d_Texture0, uv) * tint;
    if (colour.a < 0.5) discard;
    vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
    vec3 light = p3d_LightModel.ambient.rgb;
    for (int i = 0; i < 2; i++) {
        vec4 source = p3d_LightSource[i].position;
        light += p3d_LightSource[i].color.rgb * max(dot(facing, normalize(source.xyz - place * source.w)), 0.0);
    }
    float clear = exp(-p3d_Fog.density * abs(place.z));
    gl_FragColor = vec4(mix(p3d_Fog.color.rgb, colour.rgb * light, clear), 1.0);
}
