// A plant's picture for a billboard: the root of its colour, or its normal, depth and translucency.

uniform sampler2D rough_image;
uniform sampler2D rough_orm;

in vec3 place;
in vec3 normal;
in vec3 colour;
in vec2 uv;

out vec4 result;

void main() {
    vec4 painted = textureLod(rough_image, uv, 0.0);
    if (painted.a < 0.45) discard;
#ifdef SHAPE
    vec3 facing = normalize(normal) * (gl_FrontFacing ? 1.0 : -1.0);
    result = vec4(vec3(facing.xy, place.z) * 0.5 + 0.5, textureLod(rough_orm, uv, 0.0).a);
#else
    result = vec4(sqrt(painted.rgb * colour), 1.0);
#endif
}
