// Impostors in a Sporeling .glb in Godot 4.4 or later. impostor_godot4.gd sets it up. CC0: copy it and change it freely.
// Of each plant's crossed cards, the level one is turned to the camera and the others are hidden.
shader_type spatial;
render_mode skip_vertex_transform;

#ifdef PACKAGE
#include "distance.gdshaderinc"
#endif

uniform sampler2D atlas : source_color, filter_linear_mipmap, repeat_disable;
uniform sampler2D normal_map : filter_linear_mipmap, repeat_disable; // along each view's right, up and front
uniform sampler2D orm_map : filter_linear_mipmap, repeat_disable; // occlusion, roughness, depth and translucency
uniform sampler2D emission_map : source_color, hint_default_black, filter_linear_mipmap, repeat_disable;
uniform float emission_strength = 1.0;
uniform float backlight : hint_range(0.0, 1.0) = 0.0; // 1 if the meshes have the wind shader, which lets light through

// The plant's centre and its axes, with Z up, in view space. Each axis is as long as its radius.
varying flat vec3 centre;
varying flat vec3 x_axis;
varying flat vec3 z_axis;
varying flat vec3 views; // the first tile, views along a side, and a tile's share of the atlas

void vertex() {
	// CUSTOM1 is the way from the plant's centre, and its radius: negative below, and 0 on upright cards.
	float side = sign(CUSTOM1.w);
	vec3 x = normalize(TANGENT);
	vec3 z = normalize(NORMAL) * side;
	centre = (MODELVIEW_MATRIX * vec4(VERTEX - mat3(x, cross(z, x), z) * CUSTOM1.xyz, 1.0)).xyz;
	x_axis = mat3(MODELVIEW_MATRIX) * x * abs(CUSTOM1.w);
	z_axis = mat3(MODELVIEW_MATRIX) * z * abs(CUSTOM1.w);
	views = CUSTOM2.xyz;
#ifdef PACKAGE
	float size = shown_size(MODEL_MATRIX[3].xyz, MAIN_CAM_INV_VIEW_MATRIX[3].xyz, CUSTOM3.xyz);
	centre = mix(MODELVIEW_MATRIX[3].xyz, centre, size);
	x_axis *= size;
	z_axis *= size;
#endif

	float radius = length(x_axis);
	bool is_flat = PROJECTION_MATRIX[3][3] == 1.0; // an orthographic camera, such as the sun's
	vec3 front = is_flat ? vec3(0.0, 0.0, 1.0) : normalize(-centre);
	vec3 right = normalize(vec3(front.z + 1e-6, 0.0, -front.x));
	float reach = is_flat ? radius : radius * inversesqrt(max(1.0 - radius * radius / dot(centre, centre), 0.1));
	vec2 corner = sign(CUSTOM1.xy) * reach;
	VERTEX = side == 0.0 ? vec3(0.0) : centre + right * corner.x + cross(front, right) * corner.y;
	NORMAL = front;
}

// The UV of a place in a tile, which runs from -1 to 1, rightwards and upwards.
vec2 in_atlas(vec2 tile, vec2 at, float share) {
	return (tile + 0.5 + clamp(at, -1.0, 1.0) * vec2(0.5, -0.5)) * share;
}

// A hashed alpha test, in grains of about a pixel that move with the plant. Bare twigs would otherwise clot.
float cut(vec2 at, float pixel) {
	vec2 grain = floor(at / exp2(floor(log2(pixel) + 0.5)));
	return 0.15 + 0.7 * fract(437.585 * sin(dot(grain, vec2(12.9898, 78.233))));
}

void fragment() {
	bool is_flat = PROJECTION_MATRIX[3][3] == 1.0;
	float radius = length(x_axis);
	float count = round(views.y);
	mat3 axes = mat3(x_axis, cross(z_axis, x_axis) / radius, z_axis);
	// These are in the plant's own space, where its sphere has radius 1.
	vec3 point = (VERTEX - centre) * axes / (radius * radius);
	vec3 ray = normalize((is_flat ? vec3(0.0, 0.0, 1.0) : -VERTEX) * axes);
	vec3 eye = normalize((is_flat ? vec3(0.0, 0.0, 1.0) : -centre) * axes);
	float pixel = max(length(dFdx(point)), length(dFdy(point)));
	vec2 dx = vec2(min(0.5 * pixel, 0.125) * views.z, 0.0);
	vec2 dy = dx.yx;

	// The hemi-octahedral map. From below, the views on the horizon serve.
	vec2 level = eye.xy / max(abs(eye.x) + abs(eye.y) + max(eye.z, 0.0), 1e-6);
	vec2 grid = (vec2(level.x + level.y, level.x - level.y) + 1.0) * 0.5 * (count - 1.0);
	vec2 first = clamp(floor(grid), 0.0, count - 2.0);
	vec2 rest = grid - first;
	vec2 cells[3] = {first, first + (rest.x > rest.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0)), first + 1.0};
	vec3 weights = vec3(1.0 - max(rest.x, rest.y), abs(rest.x - rest.y), min(rest.x, rest.y));
	weights *= weights / dot(weights, weights); // squared, so that less of it is blurred

	// Sums over the views, weighted by their alphas.
	vec4 colour = vec4(0.0);
	vec4 orm = vec4(0.0);
	vec3 normal = vec3(0.0);
	vec3 glow = vec3(0.0);
	float nearness = 0.0; // along `ray`
	for (int i = 0; i < 3; i++) {
		vec2 square = cells[i] / (count - 1.0) * 2.0 - 1.0;
		vec2 way = vec2(square.x + square.y, square.x - square.y) * 0.5;
		vec3 front = normalize(vec3(way, 1.0 - abs(way.x) - abs(way.y)));
		vec3 right = normalize(vec3(-front.y, front.x, 0.0));
		mat3 frame = mat3(right, cross(front, right), front);
		float number = round(views.x) + cells[i].y * count + cells[i].x;
		float columns = floor(1.0 / views.z + 0.001);
		float row = floor((number + 0.5) / columns);
		vec2 tile = vec2(number - row * columns, row);

		// Where the ray crosses the view's plane, and then where it is at the depth that the view holds there.
		vec3 from = point * frame;
		vec3 along = ray * frame;
		along.z = max(along.z, 0.2);
		vec2 slope = along.xy / along.z;
		vec2 at = from.xy - from.z * slope;
		at += (2.0 * textureGrad(orm_map, in_atlas(tile, at, views.z), dx, dy).b - 1.0) * slope;

		vec2 uv = in_atlas(tile, at, views.z);
		vec4 paint = textureGrad(atlas, uv, dx, dy);
		vec4 finish = textureGrad(orm_map, uv, dx, dy);
		vec3 facing = textureGrad(normal_map, uv, dx, dy).xyz;
		// Godot may compress a normal map to red and green.
		bool has_z = facing.z > 0.0;
		facing = 2.0 * facing - 1.0;
		facing.z = has_z ? facing.z : sqrt(max(1.0 - dot(facing.xy, facing.xy), 0.0));
		float weight = weights[i] * paint.a;
		colour += weight * vec4(paint.rgb, 1.0);
		orm += weight * finish;
		normal += weight * (frame * facing);
		glow += weight * textureGrad(emission_map, uv, dx, dy).rgb;
		nearness += weight * (2.0 * finish.b - 1.0 - from.z) / along.z;
	}
	if (colour.a < cut((VERTEX - centre).xy / radius, pixel)) {
		discard;
	}
	orm /= colour.a;

	vec3 surface = VERTEX + axes * ray * nearness / colour.a;
	LIGHT_VERTEX = surface;
	// The sun sees other views than the camera, so the two agree on the surface only roughly.
	vec4 clip = PROJECTION_MATRIX * vec4(surface - (IN_SHADOW_PASS ? axes * ray * 0.06 : vec3(0.0)), 1.0);
	DEPTH = CLIP_SPACE_FAR < 0.0 ? 0.5 + 0.5 * clip.z / clip.w : clip.z / clip.w;
	ALBEDO = colour.rgb / colour.a;
	NORMAL = normalize(axes * normal);
	EMISSION = glow / colour.a * emission_strength;
	AO = orm.r;
	ROUGHNESS = orm.g;
	BACKLIGHT = vec3(backlight * max(orm.a - 0.1, 0.0) / 0.9);
#ifdef PACKAGE
	AO_LIGHT_AFFECT = 0.4;
	SPECULAR = 0.1;
#endif
}

#ifdef PACKAGE
#include "light.gdshaderinc"
#endif
