# Draws views in Godot 4: godot -s in_godot.gd -- VIEWS.json
extends SceneTree


func _initialize() -> void:
	for view in JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0])):
		var port := SubViewport.new()
		port.size = Vector2i(view["size"][0], view["size"][1])
		port.transparent_bg = true
		port.mesh_lod_threshold = 0 # as with Generate LODs off, since Godot's own levels drop petals
		port.own_world_3d = true
		port.render_target_update_mode = SubViewport.UPDATE_ONCE
		var model: Node = load("res://" + view["model"].get_file()).instantiate()
		for mesh in model.find_children("*", "MeshInstance3D"):
			for surface in mesh.mesh.get_surface_count():
				mesh.set_surface_override_material(surface, _material(mesh.mesh.surface_get_material(surface), view))
		if view["impostor_shader"]:
			load("res://impostor_godot4.gd").apply(model)
		for node in [model, _camera(view), _sun(view)]:
			port.add_child(node)
		if view["floor"]:
			port.add_child(_floor(view["floor"]))
		root.add_child(port)
		await process_frame
		await RenderingServer.frame_post_draw
		port.get_texture().get_image().save_png(view["picture"])
		port.queue_free()
	quit()


func _material(imported: BaseMaterial3D, view: Dictionary) -> Material:
	imported.texture_filter = (
		BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS if view["mipmaps"] else BaseMaterial3D.TEXTURE_FILTER_LINEAR
	)
	if not view["wind_shader"]:
		return imported
	var windy := ShaderMaterial.new()
	windy.shader = load("res://wind_godot4.gdshader")
	windy.set_shader_parameter("wind", Vector2.ZERO)
	windy.set_shader_parameter("atlas", imported.albedo_texture)
	windy.set_shader_parameter("normal_map", imported.normal_texture)
	windy.set_shader_parameter("orm_map", imported.roughness_texture)
	windy.set_shader_parameter("emission_map", imported.emission_texture)
	windy.set_shader_parameter("emission_strength", imported.emission_energy_multiplier)
	windy.set_shader_parameter("cards", imported.resource_name.ends_with("cards"))
	return windy


func _camera(view: Dictionary) -> Camera3D:
	var camera := Camera3D.new()
	var reach := _place(view["eye"]).distance_to(_place(view["target"]))
	camera.fov = view["fov"]
	camera.near = reach / 20
	camera.far = reach * 50
	camera.transform = Transform3D(Basis(), _place(view["eye"])).looking_at(_place(view["target"]))
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = _colour(view["ambient"])
	return camera


func _sun(view: Dictionary) -> DirectionalLight3D:
	var sun := DirectionalLight3D.new()
	sun.basis = Basis.looking_at(-_place(view["to_sun"]))
	sun.light_color = _colour(view["sun"])
	sun.shadow_enabled = view["shadows"] > 0
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	sun.directional_shadow_max_distance = _place(view["eye"]).distance_to(_place(view["target"])) + view["shadows"]
	return sun


func _floor(colour: Array) -> MeshInstance3D:
	var floor := MeshInstance3D.new()
	floor.mesh = PlaneMesh.new()
	floor.mesh.size = Vector2(400, 400)
	floor.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	floor.material_override = StandardMaterial3D.new()
	floor.material_override.albedo_color = _colour(colour)
	floor.material_override.metallic_specular = 0
	return floor


func _place(z_up: Array) -> Vector3:
	return Vector3(z_up[0], z_up[2], -z_up[1])


func _colour(linear: Array) -> Color:
	return Color(linear[0], linear[1], linear[2]).linear_to_srgb()
