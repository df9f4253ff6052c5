"""The built-in kits as profiles and numbers: one file a kit, each with a `KIT`."""
