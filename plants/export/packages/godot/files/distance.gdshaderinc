// How large to draw a plant, from 0 to 1, by how far its foot is from the camera. CC0.
// `span` is a mesh's CUSTOM3: where it takes over, where it gives way, and its draw distance. Each may be 0, for none.
float shown_size(vec3 foot, vec3 camera, vec3 span) {
	float away = distance(foot, camera);
	if (away < span.x || (span.y > 0.0 && away >= span.y)) {
		return 0.0;
	}
	if (span.z <= 0.0) {
		return 1.0;
	}
	// Each plant shrinks away at a distance of its own, so that there is no ring where they all end.
	float chance = fract(dot(fract(foot.xz * 7.31), vec2(37.7, 61.3)));
	return clamp((mix(0.62, 0.98, chance) - away / span.z) / 0.2, 0.0, 1.0);
}
