"""Exports the scene with the options that Kith needs."""

import os
from pathlib import Path
from typing import Any

import bpy

from . import contents, settings
from .game import Description, KithError

# The exporter calls the add-on's hooks for File > Export too.
_is_own_export = False


def filter_tree(tree: Any) -> None:
    if _is_own_export:
        contents.leave_out_helpers(tree, bpy.context.scene, bpy.context.view_layer)


def _write(path: Path, apply_modifiers: bool) -> None:
    global _is_own_export
    if "gltf" not in dir(bpy.ops.export_scene):
        raise KithError("cannot export: tick glTF 2.0 format in Edit > Preferences > Add-ons")
    active = bpy.context.view_layer.objects.active
    mode = active.mode if active else "OBJECT"
    _is_own_export = True
    try:
        bpy.ops.export_scene.gltf(
            filepath=str(path),
            export_format="GLB" if path.suffix == ".glb" else "GLTF_EMBEDDED",
            export_extras=True, export_cameras=True, export_lights=True, export_tangents=True,
            export_animations=True, export_skins=True, export_morph=True, export_yup=True,
            export_apply=apply_modifiers, export_draco_mesh_compression_enable=False,
            use_active_scene=True, use_selection=False, use_visible=False)
    finally:
        _is_own_export = False
        # The exporter leaves edit mode, which would be a nuisance at each save.
        if active and active.mode != mode:
            bpy.ops.object.mode_set(mode=mode)


def export(scene: Any, description: Description) -> tuple[Path, list[str]]:
    """Returns the file and any warnings. A running game never sees the file half written."""
    path = settings.project_of(scene).scene_path(description)
    partial = path.with_name(f".{path.stem}.new{path.suffix.lower()}")
    apply_modifiers, warnings = contents.modifier_plan(scene)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _write(partial, apply_modifiers)
        os.replace(partial, path)
    except (OSError, RuntimeError) as error:
        raise KithError(f"cannot export {path}: {error}") from error
    finally:
        if partial.is_file():
            partial.unlink()
    return path, warnings + contents.lost_children(scene)


@bpy.app.handlers.persistent  # type: ignore[misc]
def on_save(*_arguments: Any) -> None:
    scene = bpy.context.scene
    if not scene.kith.export_on_save:
        return
    try:
        description = settings.description_of(scene)
        if not description:
            raise KithError("press Read Level in the Kith panel first")
        scene.kith.problems = "\n".join(export(scene, description)[1])
    except KithError as error:
        scene.kith.problems = f"error: {error}"
        print(f"Kith: {error}")
        # The sidebar may be shut, and the status bar says only that the file was saved.
        if not bpy.app.background:
            bpy.context.window_manager.popup_menu(
                lambda menu, _context: menu.layout.label(text=scene.kith.problems),
                title="Saved, but not exported for Kith", icon="ERROR")
