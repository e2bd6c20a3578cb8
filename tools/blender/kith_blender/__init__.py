"""Marks a Blender scene for Kith, and exports it where its level expects it."""

from typing import Any

import bpy

from . import exporting, operators, panels, settings

bl_info = {
    "name": "Kith",
    "description": "Set markers, fields and colliders for a Kith level, and export it",
    "author": "The Kith authors",
    "version": (0, 2, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > Kith",
    "category": "Import-Export",
}

CLASSES = (*settings.CLASSES, *operators.CLASSES, *panels.CLASSES)


class glTF2ExportUserExtension:
    """The glTF exporter looks for this name in each add-on."""

    def gather_tree_filter_tag_hook(self, tree: Any, _options: Any) -> None:
        exporting.filter_tree(tree)

    def gather_scene_hook(self, scene: Any, _source: Any, _options: Any) -> None:
        # The add-on's settings hold paths of this machine, which a game should not ship.
        if scene.extras:
            scene.extras.pop("kith", None)
            scene.extras = scene.extras or None


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.kith = bpy.props.PointerProperty(type=settings.SceneSettings)
    bpy.app.handlers.save_post.append(exporting.on_save)


def unregister() -> None:
    bpy.app.handlers.save_post.remove(exporting.on_save)
    del bpy.types.Scene.kith
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
