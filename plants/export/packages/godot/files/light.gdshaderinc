// Light as in Sporeling's viewport, where leaves glow from behind and the sun soaks into a crown. CC0.
// Without this function Godot lights the plants in its own way, and BACKLIGHT still works.
void light() {
	vec3 shining = LIGHT_COLOR / PI;
	float leafy = min(BACKLIGHT.g * 2.5, 1.0);
	// A leaf takes the light a little round its side, as a mass of smaller ones would.
	float direct = clamp((dot(NORMAL, LIGHT) + 0.35 * leafy) / (1.0 + 0.35 * leafy), 0.0, 1.0);
	DIFFUSE_LIGHT += shining * direct * (1.25 - 0.25 * direct) * ATTENUATION;

	// What has passed through leaves is deeper in colour, yellower, and brightest towards the light.
	vec3 deep = sqrt(ALBEDO / max(max(ALBEDO.r, ALBEDO.g), max(ALBEDO.b, 0.02))) * vec3(1.1, 1.0, 0.5);
	float ahead = 0.5 - 0.5 * dot(VIEW, LIGHT);
	float through = (0.35 + 0.9 * ahead * ahead) * (1.0 - 0.75 * direct * ATTENUATION);
	// The Compatibility renderer adds a shadowed light in sRGB, where a little goes much further.
	float soaked = LIGHT_IS_DIRECTIONAL ? (OUTPUT_IS_SRGB ? 0.08 : 0.26) : 0.0;
	DIFFUSE_LIGHT += shining * deep * leafy * through * mix(soaked, 0.65, ATTENUATION);

	float gloss = 1.0 - ROUGHNESS;
	float lobe = pow(max(dot(NORMAL, normalize(LIGHT + VIEW)), 0.0), 10.0 + 140.0 * gloss * gloss);
	vec3 sheen = mix(vec3(0.006 + 0.2 * gloss * gloss), ALBEDO, METALLIC);
	SPECULAR_LIGHT += shining * lobe * sheen * direct * ATTENUATION;
}
