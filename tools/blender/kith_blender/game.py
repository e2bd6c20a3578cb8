"""What the `kith` command says of a level and its game. This module needs no Blender."""

import functools
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

TIMEOUT_SECONDS = 60

# A marker is a place to spawn at, or an object for an entity to take over.
ROLES = {"spawn": "spawns", "entity": "entities"}

# The object itself gives these.
NODE_FIELDS = {"position", "rotation", "parentID", "nodeName"}


class KithError(Exception):
    """Something that the user can mend. Its text says what."""


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    kind: str
    default: Any
    behavior: Optional[str]
    choices: tuple[str, ...]


@dataclass(frozen=True)
class Entry:
    key: str
    entity_class: str
    config: dict[str, Any]


@dataclass(frozen=True)
class Description:
    scene: Optional[str]
    properties: dict[str, str]  # by role: the name of the custom property
    entries: dict[str, dict[str, Entry]]  # by role, then by key
    classes: dict[str, list[Field]]  # those that have a node

    def fields_of(self, entry: Entry) -> list[Field]:
        return [field for field in self.classes.get(entry.entity_class, [])
                if field.name not in NODE_FIELDS and not field.name.startswith("kith_")]


def _read_field(field: dict[str, Any]) -> Field:
    return Field(field["name"], field["type"], field["kind"], field["default"],
                 field["behavior"], tuple(field.get("choices", ())))


@functools.lru_cache(maxsize=4)
def read_description(text: str) -> Description:
    """Reads the output of `kith describe LEVEL --json`."""
    try:
        document = json.loads(text)
    except ValueError as error:
        raise KithError(f"cannot read what kith describe printed: {error}") from error
    if document["format"] != 1:
        raise KithError("this kith command is newer than the add-on; install the add-on again")
    level = document["level"]
    if level is None:
        raise KithError("that file holds definitions; choose the level that uses them")
    entries = {role: {e["key"]: Entry(e["key"], e["class"], e["config"]) for e in level[table]}
               for role, table in ROLES.items()}
    classes = {c["name"]: [_read_field(f) for f in c["fields"]]
               for c in document["classes"] if c["node"]}
    return Description(level["scene"], level["markers"], entries, classes)


@dataclass(frozen=True)
class Project:
    command: str
    level: Path
    library: Optional[Path]
    assets: Optional[Path]

    def _run(self, *words: str) -> "subprocess.CompletedProcess[str]":
        line = [self.command, *words]
        for option, path in (("--game", self.library), ("--assets", self.assets)):
            line += [option, str(path)] if path else []
        try:
            return subprocess.run([*line, "--", str(self.level)], capture_output=True,
                                  encoding="utf-8", errors="replace", timeout=TIMEOUT_SECONDS)
        except OSError as error:
            raise KithError(f"cannot run {self.command}: {error.strerror}; set its path in the "
                            "add-on's preferences") from error
        except subprocess.TimeoutExpired as error:
            raise KithError(f"kith {words[0]} took over {TIMEOUT_SECONDS} seconds") from error

    def describe(self) -> str:
        done = self._run("describe", "--json")
        if done.returncode != 0:
            raise KithError(done.stderr.strip() or f"kith describe ended with {done.returncode}")
        # The game's library may print as it is set up. The indented document comes last.
        return done.stdout[max(done.stdout.rfind("{\n  \"format\""), 0):]

    def check(self) -> tuple[bool, list[str]]:
        """Whether the level is right, and its errors and warnings."""
        done = self._run("check")
        # Its advice on the options of an export is for those who export by hand.
        return done.returncode == 0, [line.partition("; in Blender's glTF export")[0]
                                      for line in done.stderr.splitlines()]

    def scene_path(self, description: Description) -> Path:
        """Where the level expects its scene."""
        name = description.scene
        if not name:
            raise KithError(f"{self.level.name} names no scene; add \"scene: "
                            f"{self.level.stem}.glb\" to it")
        root = (self.assets or self.level.parent).resolve()
        path = (root / name.lstrip("/") if name.startswith("/") else self.level.parent / name)
        path = path.resolve()
        if not path.is_relative_to(root):
            raise KithError(f"the level's scene, {name}, is outside the asset root, {root}")
        if path.suffix.lower() not in (".glb", ".gltf"):
            raise KithError(f"the level's scene, {name}, must end in .glb or .gltf")
        return path
