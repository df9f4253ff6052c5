# Walks a package's walk.tscn for godot_walk.py: godot -s godot_walk.gd -- PLAN.json
extends SceneTree

var walk: Node3D
var walker: CharacterBody3D
var ground: Array[Node]


func _initialize() -> void:
	var plan: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	RenderingServer.render_loop_enabled = false # only the frames that are measured are drawn
	await process_frame
	var start := Time.get_ticks_msec()
	walk = load(plan.scene).instantiate()
	root.add_child(walk)
	await process_frame
	await process_frame
	var found := {"load": (Time.get_ticks_msec() - start) / 1000.0, "views": []}
	walker = walk.get_node("Walker")
	ground = walk.find_children("*", "StaticBody3D", true, false).filter(func(body): return not body.has_meta("ids"))
	await _steps(10)
	if plan.physics:
		found.physics = await _physics()
	walker.set_physics_process(false)
	for view: Dictionary in plan.views:
		found.views.append(await _view(view))
	if plan.wind:
		found.wind = await _wind()
	if plan.switches:
		found.switches = await _switches(plan.switches)
	found.memory = OS.get_static_memory_usage()
	found.nodes = get_node_count()
	FileAccess.open(plan.result, FileAccess.WRITE).store_string(JSON.stringify(found))
	quit()


func _view(view: Dictionary) -> Dictionary:
	walker.position = _ground_at(Vector3(view.x, 0, -view.y))
	walker.rotation.y = -deg_to_rad(view.bearing)
	await process_frame
	await process_frame
	# What is drawn does not depend on the picture's size, so a view that is only counted is drawn small.
	root.scaling_3d_scale = 1.0 if view.picture else 0.25
	# The Compatibility renderer would count the shadow passes' calls among the others.
	walk.get_node("Sun").shadow_enabled = view.picture != ""
	for frame in 2 if view.picture else 1:
		RenderingServer.force_draw()
	if view.picture:
		root.get_texture().get_image().save_png(view.picture)
	return {
		"calls": root.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME),
		"triangles": root.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME),
	}


# The share of the last view's pixels that change in a second: in the materials' own wind, and then in none.
func _wind() -> Array:
	walk.get_node("Sun").shadow_enabled = false
	root.scaling_3d_scale = 0.25
	await process_frame
	var shares := [_change_in_a_second()]
	for node: MultiMeshInstance3D in walk.find_children("*", "MultiMeshInstance3D", true, false):
		for number in node.multimesh.mesh.get_surface_count():
			node.multimesh.mesh.surface_get_material(number).set_shader_parameter("wind", Vector2.ZERO)
	return shares + [_change_in_a_second()]


func _change_in_a_second() -> float:
	var frames: Array[PackedInt32Array] = []
	for seconds in 2:
		RenderingServer.force_draw(true, seconds)
		var picture := root.get_texture().get_image()
		picture.convert(Image.FORMAT_RGBA8)
		frames.append(picture.get_data().to_int32_array())
	var pixels := range(0, frames[0].size(), 7)
	return pixels.filter(func(at): return frames[0][at] != frames[1][at]).size() / float(pixels.size())


# One plant of each layer, alone, from just inside and just outside each place where Godot changes its level.
func _switches(folder: String) -> Array:
	var window := SubViewport.new()
	var eye := Camera3D.new()
	window.size = Vector2i(320, 320)
	window.transparent_bg = true
	window.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	eye.fov = 23.4 # pixels as large as in the walker's view at 720p
	window.add_child(eye)
	root.add_child(window)
	root.disable_3d = true
	walk.get_node("Sun").shadow_enabled = true
	walk.get_node("Level").visible = false
	var found := []
	for layer in walk.get_node("Level/Plants").get_children():
		var alone := _first_plant(layer)
		walk.add_child(alone)
		for node: MultiMeshInstance3D in alone.get_children():
			var foot := node.multimesh.get_instance_transform(0).origin
			var span: Variant = node.multimesh.mesh.surface_get_arrays(0)[Mesh.ARRAY_CUSTOM3]
			var by_plant: bool = span != null and span[0] > 0.0 # as an impostor's shader decides
			var from := foot if by_plant else node.custom_aabb.get_center()
			var away: float = span[0] if by_plant else node.visibility_range_begin
			var rise := clampf(foot.y + 1.7 - from.y, -0.7 * away, 0.7 * away)
			var way := Vector3(0.0, rise, sqrt(away * away - rise * rise)).normalized()
			var pictures := []
			for step in [-0.02, 0.02] if away else []:
				var middle := node.multimesh.get_instance_transform(0) * node.multimesh.mesh.get_aabb().get_center()
				eye.look_at_from_position(from + way * (away + step), middle)
				await process_frame
				RenderingServer.force_draw()
				pictures.append("%s/%d_%d.png" % [folder, found.size(), pictures.size()])
				window.get_texture().get_image().save_png(pictures[-1])
			if pictures:
				var level := node.multimesh.mesh.resource_path.get_basename().rsplit("_", true, 1)[1]
				found.append({"layer": layer.name, "level": level, "away": eye.position.distance_to(foot), "pictures": pictures})
		alone.free()
	return found


# Copies of the nodes that draw it, with their own boxes and ranges, but none of their other plants.
func _first_plant(layer: Node) -> Node3D:
	var alone := Node3D.new()
	var nodes := layer.find_children("*", "MultiMeshInstance3D", true, false)
	for node: MultiMeshInstance3D in nodes:
		var row: int = node.get_meta("ids").find(nodes[0].get_meta("ids")[0])
		if row >= 0:
			var copy: MultiMeshInstance3D = node.duplicate()
			copy.multimesh = MultiMesh.new()
			copy.multimesh.transform_format = MultiMesh.TRANSFORM_3D
			copy.multimesh.instance_count = 1
			copy.multimesh.mesh = node.multimesh.mesh
			copy.multimesh.buffer = node.multimesh.buffer.slice(12 * row, 12 * row + 12)
			alone.add_child(copy)
	return alone


# The walker lands, and is then walked by its own keys at the nearest tall thing, which a ray must also name.
func _physics() -> Dictionary:
	var found := {"lands": walker.is_on_floor(), "above_ground": walker.position.y - _ground_at(walker.position).y}
	var best := {"away": INF}
	for body: StaticBody3D in walk.find_children("*", "StaticBody3D", true, false):
		for holder in body.get_shape_owners() if body.has_meta("ids") else []:
			var pose := body.shape_owner_get_transform(holder)
			var away := pose.origin.distance_to(walker.position)
			if away < best.away:
				var size := body.shape_owner_get_shape(holder, 0).get_debug_mesh().get_aabb().size
				if size.y > 2.0 * size.x:
					best = {"away": away, "foot": pose.origin, "id": body.get_meta("ids")[holder]}
	if not best.has("foot"):
		return found
	walker.position = _ground_at(best.foot + Vector3.BACK * 2.0) + Vector3.UP * 0.05
	walker.rotation.y = 0.0
	var hit := _ray(walker.position + Vector3.UP * 0.5, best.foot + Vector3.UP * 0.5)
	if hit and hit.collider.has_meta("ids"):
		found.ray = "%s, %s" % [hit.collider.get_meta("node"), hit.collider.get_meta("species")]
		found.right_id = hit.collider.get_meta("ids")[hit.shape] == best.id
	var key := InputEventKey.new()
	key.physical_keycode = KEY_W
	key.pressed = true
	Input.parse_input_event(key)
	found.meets_trunk = false
	for step in 90:
		await physics_frame
		for number in walker.get_slide_collision_count():
			var met := walker.get_slide_collision(number)
			var ids: PackedInt64Array = met.get_collider().get_meta("ids", PackedInt64Array())
			if ids and ids[met.get_collider_shape_index()] == best.id:
				found.meets_trunk = true
	return found


func _ground_at(place: Vector3) -> Vector3:
	var skipped: Array[RID] = [walker.get_rid()]
	while true:
		var hit := _ray(place + Vector3.UP * 500.0, place + Vector3.DOWN * 500.0, skipped)
		if hit.collider in ground:
			return hit.position
		skipped.append(hit.rid)
	return place


func _ray(from: Vector3, to: Vector3, skipped: Array[RID] = [walker.get_rid()]) -> Dictionary:
	var ray := PhysicsRayQueryParameters3D.create(from, to, 0xFFFFFFFF, skipped)
	return walk.get_world_3d().direct_space_state.intersect_ray(ray)


func _steps(count: int) -> void:
	for step in count:
		await physics_frame
