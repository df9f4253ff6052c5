# Gives the impostors in a Sporeling .glb the shader beside this file. CC0: copy it and change it freely.
# Attach it to the imported scene's root, or call `preload("impostor_godot4.gd").apply(model)`.
@tool
extends Node3D

const SHADER := preload("impostor_godot4.gdshader")


func _ready() -> void:
	apply(self)


## `backlight` is 1 if the meshes have the wind shader, which lets light through leaves.
static func apply(model: Node, backlight := 0.0) -> void:
	var made := {}
	for node in [model] + model.find_children("*", "MeshInstance3D", true, false):
		if not node is MeshInstance3D:
			continue
		for surface in node.mesh.get_surface_count():
			var imported := node.mesh.surface_get_material(surface) as BaseMaterial3D
			if imported and imported.resource_name.ends_with("impostors"):
				if not made.has(imported):
					made[imported] = material(imported, backlight)
				node.set_surface_override_material(surface, made[imported])


## For a MultiMeshInstance3D's `material_override`, from the material that was imported.
static func material(imported: BaseMaterial3D, backlight := 0.0) -> ShaderMaterial:
	var result := ShaderMaterial.new()
	result.shader = SHADER
	result.set_shader_parameter("atlas", imported.albedo_texture)
	result.set_shader_parameter("normal_map", imported.normal_texture)
	result.set_shader_parameter("orm_map", imported.roughness_texture)
	result.set_shader_parameter("emission_map", imported.emission_texture)
	result.set_shader_parameter("emission_strength", imported.emission_energy_multiplier)
	result.set_shader_parameter("backlight", backlight)
	return result
