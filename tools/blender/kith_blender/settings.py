"""Where the level, the game and the `kith` command are."""

import os
from pathlib import Path
from typing import Any, Optional

import bpy
from bpy.props import BoolProperty, StringProperty

from .game import Description, KithError, Project, read_description


def _make_absolute(self: Any, _context: Any) -> None:
    """The file browser gives a path from the open file, and this setting is for every file."""
    if self.command.startswith("//"):
        self.command = os.path.abspath(bpy.path.abspath(self.command))


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    command: StringProperty(  # type: ignore[valid-type]
        name="kith command", subtype="FILE_PATH", default="kith", update=_make_absolute,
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
    command = bpy.context.preferences.addons[__package__].preferences.command
    return Project(command, level, _path(scene.kith.library), _path(scene.kith.assets))


def description_of(scene: Any) -> Optional[Description]:
    return read_description(scene.kith.described) if scene.kith.described else None


def refresh(scene: Any) -> Description:
    described = project_of(scene).describe()
    description = read_description(described)
    scene.kith.described = described
    return description


CLASSES = (Preferences, SceneSettings)
