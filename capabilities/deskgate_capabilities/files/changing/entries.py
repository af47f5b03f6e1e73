"""POST /files/mkdir, /files/delete, /files/move and /files/copy"""

import os
from typing import Annotated

from deskgate.errors import CallError
from deskgate.gate.arguments import Arguments, about
from deskgate.gate.endpoint import Preview
from deskgate.text import visible
from deskgate_capabilities.files.arguments import PathArgument
from deskgate_capabilities.files.changing.content import check_rewritable, content_preview
from deskgate_capabilities.files.changing.draft import Draft, Work
from deskgate_capabilities.files.changing.survey import Survey
from deskgate_capabilities.files.guard import Place
from deskgate_capabilities.files.lookalike import lookalikes
from deskgate_capabilities.files.names import is_within, shown
from deskgate_capabilities.files.system import kind_of
from deskgate_capabilities.files.undo import trees
from deskgate_capabilities.files.undo.moving import is_respelling
from deskgate_capabilities.files.undo.record import Material, Step


class MkdirArguments(Arguments, frozen=True, kw_only=True):
    path: PathArgument


class DeleteArguments(Arguments, frozen=True, kw_only=True):
    path: PathArgument
    recursive: Annotated[bool, about("Needed for a directory that is not empty.")] = False


class TransferArguments(Arguments, frozen=True, kw_only=True):
    path: PathArgument
    to: Annotated[str, about("The whole new path, name included.")]
    overwrite: Annotated[bool, about("Replace a file at `to`.")] = False


def work_out_mkdir(draft: Draft, arguments: MkdirArguments) -> Work:
    place = draft.guard.resolve(arguments.path, directory=True)
    draft.summary = f"create the directory {place.label}"
    draft.need(place, "files.write")
    status = draft.status(place)
    if status and kind_of(status) != "directory":
        raise CallError("exists", f"{place.label} already exists, and is not a directory.")
    return Work(
        [] if status else [Step(kind="add", path=place.path)],
        lambda: Preview("text", "It exists already." if status else "An empty directory."),
        Material(build=trees.create_directory),
    )


def work_out_delete(draft: Draft, arguments: DeleteArguments) -> Work:
    place = draft.guard.resolve(arguments.path, follow_last=False)
    draft.summary = f"delete {place.label}"
    draft.need(place, "files.write")
    if not draft.status(place):
        # Too grave a change to make to a name that only looks right.
        near = [each.label for each in lookalikes(draft.guard, place, follow_last=False)]
        advice = f" A name like it does: {visible(near[0])}" if near else ""
        raise CallError("not_found", f"{place.label} does not exist.{advice}", candidates=near)
    survey = survey_removal(draft, place)
    if not survey.included:
        raise CallError(
            "denied",
            f"All that {place.label} holds is hidden or protected. Only the person can delete it.",
        )
    if any(survey.included) and not arguments.recursive:
        raise CallError(
            "invalid", f"{place.label} is not empty. Pass `recursive` to delete it all."
        )
    if survey.left_out:
        draft.fields["left_out"] = (
            f"What is hidden or protected is still in {place.label}, with the directories that "
            "hold it. Only the person can delete that. All the rest is gone."
        )
    step = Step(kind="remove", path=place.path, parts=survey.parts)
    return Work([step], lambda: survey.preview("Deletes"))


def work_out_move(draft: Draft, arguments: TransferArguments) -> Work:
    source = draft.existing(arguments.path, follow_last=False)
    to = draft.guard.resolve(arguments.to, follow_last=False, directory=source.is_directory)
    draft.summary = f"move {source.label} to {to.label}"
    draft.need(source, "files.read", "files.write")
    draft.need(to, "files.write")
    replaced = _check_ends(draft, source, to, arguments, moving=True)
    survey = survey_move(draft, source, to)
    steps, heading = [Step(kind="move", origin=source.path, path=to.path)], "Moves"
    if replaced:
        heading = f"Replaces {to.label} ({survey_removal(draft, to)}) with"
        steps.insert(0, Step(kind="remove", path=to.path))
    return Work(steps, lambda: _with_content(survey.preview(heading), source, to))


def work_out_copy(draft: Draft, arguments: TransferArguments) -> Work:
    source = draft.existing(arguments.path)
    to = draft.guard.resolve(arguments.to, directory=source.is_directory)
    draft.summary = f"copy {source.label} to {to.label}"
    draft.need(source, "files.read")
    draft.need(to, "files.write")
    replaced = _check_ends(draft, source, to, arguments, moving=False)
    draft.check_not_fixed(to)
    survey = Survey(draft, source.path, source, to, copying=True)
    if not survey.included:
        raise CallError("invalid", f"{source.label} is a pipe, socket or device.")
    if survey.left_out:
        draft.fields["left_out"] = "What is hidden or protected, or is a pipe, socket or device."
    if replaced:
        check_rewritable(to, replaced)
        draft.keep(to, replaced.st_size)
        return Work(
            [Step(kind="rewrite", path=to.path)],
            lambda: content_preview(to, trees.content_of(to.path), trees.content_of(source.path)),
            Material(trees.content_of(source.path)),
        )
    return Work(
        [Step(kind="add", path=to.path)],
        lambda: _with_content(survey.preview("Copies"), source, to),
        Material(build=lambda path: trees.copy_tree(source.path, path, survey.included)),
    )


def survey_removal(draft: Draft, place: Place) -> Survey:
    draft.check_not_fixed(place)
    survey = Survey(draft, place.path, place, None)
    draft.keep(place, survey.size)
    return survey


def survey_move(draft: Draft, source: Place, to: Place) -> Survey:
    draft.check_not_fixed(source)
    draft.check_not_fixed(to)
    return Survey(draft, source.path, source, to)


def _with_content(preview: Preview, source: Place, to: Place) -> Preview:
    """A size says too little about a file that is going to run by itself."""
    if source.is_directory or not to.runs_by_itself:
        return preview
    if os.path.islink(source.path):
        content = Preview("text", f"A link to {visible(shown(os.readlink(source.path)))}")
    else:
        content = content_preview(to, (), trees.content_of(source.path))
    return Preview(content.kind, f"{preview.text}\n\n{content.text}")


def _check_ends(
    draft: Draft, source: Place, to: Place, arguments: TransferArguments, *, moving: bool
) -> os.stat_result | None:
    """Returns what would be replaced."""
    if not draft.status(source):
        raise CallError("not_found", f"{source.label} does not exist.")
    if is_within(to.path, source.path):
        raise CallError("invalid", f"{source.label} cannot go onto or into itself.")
    if arguments.to.endswith(("/", os.sep)) and not source.is_directory:
        raise CallError("invalid", "`to` is the whole new path. Add the file's name to it.")
    replaced = draft.status(to)
    if replaced is None or (moving and is_respelling(source.path, to.path)):
        return None
    if source.is_directory or to.is_directory:
        raise CallError(
            "exists",
            f"{to.label} already exists, and only a file can replace a file. `to` is the whole "
            "new path: add a name to it, or delete what is there first.",
        )
    if not arguments.overwrite:
        raise CallError("exists", f"{to.label} already exists. Pass `overwrite` to replace it.")
    return replaced
