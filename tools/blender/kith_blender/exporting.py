"""Exports the scene with the options that Kith needs."""

import os
from pathlib import Path
from typing import Any

import bpy

from . import settings
from .game import Description, KithError


def _modifier_plan(scene: Any) -> tuple[bool, list[str]]:
    """Whether to apply modifiers, and a warning for each object that loses by the choice.

    Blender drops the shape keys of a mesh whose modifiers it applies, even a lone armature.
    """
    meshes = [each for each in scene.objects if each.type == "MESH"]
    keyed = [each.name for each in meshes if each.data.shape_keys and each.modifiers]
    if not keyed:
        return True, []
    return False, [f"warning: the modifiers of \"{each.name}\" are left out, to keep the shape "
                   f"keys of \"{keyed[0]}\"; apply them in Blender"
                   for each in meshes if any(m.type != "ARMATURE" for m in each.modifiers)]


def _write(path: Path, apply_modifiers: bool) -> None:
    active = bpy.context.view_layer.objects.active
    mode = active.mode if active else "OBJECT"
    try:
        bpy.ops.export_scene.gltf(
            filepath=str(path),
            export_format="GLB" if path.suffix == ".glb" else "GLTF_EMBEDDED",
            export_extras=True, export_cameras=True, export_lights=True, export_tangents=True,
            export_animations=True, export_skins=True, export_morph=True, export_yup=True,
            export_apply=apply_modifiers, export_draco_mesh_compression_enable=False,
            use_active_scene=True, use_selection=False, use_visible=False)
    finally:
        # The exporter leaves edit mode, which would be a nuisance at each save.
        if active and active.mode != mode:
            bpy.ops.object.mode_set(mode=mode)


def export(scene: Any, description: Description) -> tuple[Path, list[str]]:
    """Returns the file and any warnings. A running game never sees the file half written."""
    path = settings.project_of(scene).scene_path(description)
    partial = path.with_name(f".{path.stem}.new{path.suffix.lower()}")
    apply_modifiers, warnings = _modifier_plan(scene)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _write(partial, apply_modifiers)
        os.replace(partial, path)
    except (OSError, RuntimeError) as error:
        raise KithError(f"cannot export {path}: {error}") from error
    finally:
        if partial.is_file():
            partial.unlink()
    return path, warnings


@bpy.app.handlers.persistent  # type: ignore[misc]
def on_save(*_arguments: Any) -> None:
    scene = bpy.context.scene
    if not scene.kith.export_on_save:
        return
    try:
        description = settings.description_of(scene)
        if not description:
            raise KithError("not exported: press Read Level in the Kith panel first")
        scene.kith.problems = "\n".join(export(scene, description)[1])
    except KithError as error:
        scene.kith.problems = f"error: {error}"
        print(f"Kith: {error}")
