"""Where the level, the game and the `kith` command are."""

from pathlib import Path
from typing import Any, Optional

import bpy
from bpy.props import BoolProperty, StringProperty

from .game import Description, KithError, Project, read_description


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    command: StringProperty(  # type: ignore[valid-type]
        name="kith command", subtype="FILE_PATH", default="kith",
        description="Its path, or its name if it is on the PATH")

    def draw(self, _context: Any) -> None:
        self.layout.prop(self, "command")


def _forget_level(self: Any, _context: Any) -> None:
    self.described = ""


class SceneSettings(bpy.types.PropertyGroup):
    level: StringProperty(  # type: ignore[valid-type]
        name="Level", subtype="FILE_PATH", update=_forget_level,
        description="The level's YAML file, which names the scene to export")
    library: StringProperty(  # type: ignore[valid-type]
        name="Game", subtype="FILE_PATH",
        description="The game's library, if the level uses behaviors of its own")
    assets: StringProperty(  # type: ignore[valid-type]
        name="Assets", subtype="DIR_PATH",
        description="The asset root, if it is not the level's folder")
    export_on_save: BoolProperty(  # type: ignore[valid-type]
        name="Export on save", description="Export the scene each time that this file is saved")
    # Kept in the file, so that neither opening it nor saving it runs the game's code.
    described: StringProperty()  # type: ignore[valid-type]
    problems: StringProperty()  # type: ignore[valid-type]


def _path(text: str) -> Optional[Path]:
    return Path(bpy.path.abspath(text)).absolute() if text else None


def project_of(scene: Any) -> Project:
    level = _path(scene.kith.level)
    if not level:
        raise KithError("choose the level's file in the Kith panel")
    command = bpy.path.abspath(bpy.context.preferences.addons[__package__].preferences.command)
    return Project(command, level, _path(scene.kith.library), _path(scene.kith.assets))


def description_of(scene: Any) -> Optional[Description]:
    return read_description(scene.kith.described) if scene.kith.described else None


def refresh(scene: Any) -> Description:
    described = project_of(scene).describe()
    description = read_description(described)
    scene.kith.described = described
    return description


CLASSES = (Preferences, SceneSettings)
