// Wind for a Sporeling .glb in Godot 4. CC0: copy it and change it freely.
shader_type spatial;
render_mode cull_disabled, world_vertex_coords;

uniform sampler2D atlas : source_color, filter_linear_mipmap;
// These three may be left empty.
uniform sampler2D normal_map : hint_normal, filter_linear_mipmap;
uniform sampler2D orm_map : hint_default_transparent, filter_linear_mipmap;
uniform sampler2D emission_map : source_color, hint_default_black, filter_linear_mipmap;
uniform float emission_strength = 1.0;
uniform bool cards = false; // on for the cards, whose backs are faces of their own
uniform vec2 wind = vec2(0.05, 0.0); // the way it blows, in X and Z; its length is how far a tip sways for each metre of plant: 0.05 is a breeze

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

void vertex() {
	// UV2 is the bend weight, 0 at the root, and the plant's phase. Copies of a shared plant have one
	// phase, so the node's position adds to it. The vertex's own position must not, or caps would ripple.
	float turn = 6.2831853 * UV2.y + dot(MODEL_MATRIX[3].xz, vec2(7.3, 5.1));
	// CUSTOM0 is the plant's size, 0.5 + the leaf's flutter, and the limb's sway and phase.
	vec3 point = VERTEX - MODEL_MATRIX[3].xyz;
	vec3 move = breeze(TIME, turn, UV2.x, CUSTOM0, length(MODEL_MATRIX[1].xyz), point) / 0.05;
	VERTEX.xz += wind * move.x + vec2(wind.y, -wind.x) * move.y;
	VERTEX.y += length(wind) * move.z;
}

void fragment() {
	vec4 colour = texture(atlas, UV);
	if (colour.a < 0.5 || (cards && !FRONT_FACING)) {
		discard;
	}
	ALBEDO = colour.rgb * COLOR.rgb;
	NORMAL_MAP = texture(normal_map, UV).rgb;
	EMISSION = texture(emission_map, UV).rgb * emission_strength;
	vec4 orm = texture(orm_map, UV);
	orm = orm == vec4(0.0) ? vec4(1.0, 0.8, 0.0, 0.0) : orm;
	AO = orm.r;
	ROUGHNESS = orm.g;
	METALLIC = orm.b;
	// Alpha is translucency. An image that has none reads as 1.
	BACKLIGHT = vec3(orm.a < 0.99 ? orm.a : 0.0);
}
