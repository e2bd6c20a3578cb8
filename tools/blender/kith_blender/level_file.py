"""Adds an entry to a level's file, and leaves the rest of its text as it is."""

import json
import os
import re
import shutil
from pathlib import Path

from .game import ROLES, KithError, Project, read_description


def _scalar(text: str) -> str:
    plain = re.fullmatch(r"[A-Za-z_]\w*", text, re.ASCII)
    reserved = text.lower() in ("null", "true", "false")
    return text if plain and not reserved else json.dumps(text, ensure_ascii=False)


def with_entry(text: str, table: str, line: str) -> str:
    """The level's text with `line` first under `table`, which is added if it is absent."""
    newline = "\r\n" if "\r\n" in text else "\n"
    heading = re.search(rf"^\ufeff?{table}:[ \t]*(#[^\r\n]*)?(\r?\n|\Z)", text, re.MULTILINE)
    if not heading:
        ending = "" if text.endswith("\n") else newline
        return f"{text}{ending}{newline}{table}:{newline}  {line}{newline}"
    before, after = text[:heading.end()], text[heading.end():]
    following = re.search(r"^( *)[^#\s]", after, re.MULTILINE)
    indent = following.group(1) if following and following.group(1) else "  "
    return f"{before}{'' if heading.group(2) else newline}{indent}{line}{newline}{after}"


def add_entry(project: Project, role: str, key: str, entity_class: str) -> None:
    """The new text replaces the old only once Kith has read it and found the entry there."""
    table, line = ROLES[role], f"{_scalar(key)}: {{entity: {_scalar(entity_class)}}}"
    refusal = KithError(f"cannot add to {project.level.name} as it is laid out; "
                        f"put this under \"{table}\" yourself: {line}")
    level = project.level.resolve()
    trial = Path(project.level.parent, f".{level.stem}.new{level.suffix}")
    try:
        text = level.read_bytes().decode("utf-8")
        trial.write_bytes(with_entry(text, table, line).encode("utf-8"))
        shutil.copymode(level, trial)
        described = Project(project.command, trial, project.library, project.assets).describe()
        if key not in read_description(described).entries[role]:
            raise refusal
        os.replace(trial, level)
    except (UnicodeDecodeError, KithError) as error:
        raise refusal from error
    except OSError as error:
        raise KithError(f"cannot write {level}: {error.strerror}") from error
    finally:
        trial.unlink(missing_ok=True)
