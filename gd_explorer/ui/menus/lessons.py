"""The Lessons menu: reading, presenting and exporting a lesson or lecture."""

from functools import partial

from gd_explorer.base.i18n import N_
from gd_explorer.scene.schema import File
from gd_explorer.ui.filing.exporter import Exporter
from gd_explorer.ui.filing.opener import Opener
from gd_explorer.ui.lectures.hall.presenter import Presenter
from gd_explorer.ui.menus.pages import PageCommands
from gd_explorer.ui.state.tour import Tour
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets.commands import Act, Command, Menu


def lessons_menu(
    workspace: Workspace,
    tour: Tour,
    presenter: Presenter,
    opener: Opener,
    exporter: Exporter,
    pages: PageCommands,
    show_gallery: Act,
) -> Menu:
    def has_lecture() -> bool:
        return workspace.lecture is not None

    return Menu("lessons", N_("&Lessons"), (
        Command("gallery", N_("All lessons…"), show_gallery, ("Ctrl+L",)),
        _open_lecture(workspace, tour, presenter, opener, pages),
        None,
        Command("present", N_("Present"), presenter.start, ("F5", "Shift+F5"),
                tip=N_("Fill the screen, with type for a hall")),
        _while_presenting(presenter, workspace),
        None,
        Command("add-page", N_("Add this view as a page"), pages.add, ("Ctrl+M",),
                tip=N_("Add this view to your lecture, after the current page")),
        Menu("add-other", N_("Add other pages"), (
            Command("add-words", N_("A page of only words"), pages.add_words, applies=has_lecture),
            Command("add-picture", N_("A picture from a file…"), pages.add_picture, applies=has_lecture),
            Command("duplicate-page", N_("A copy of this page"), pages.duplicate, applies=has_lecture),
            Command("take-pages", N_("Pages from a lesson or a lecture…"), pages.take_from_lessons),
        )),
        _your_lecture(workspace, opener, pages),
        Menu("decks", N_("Export as slides"), (
            Command("deck", N_("This lesson or lecture…"), exporter.export_lecture, applies=has_lecture),
            Command("course-deck", N_("The whole course…"), exporter.export_course),
        )),
    ))  # fmt: skip


def _open_lecture(workspace: Workspace, tour: Tour, presenter: Presenter, opener: Opener, pages: PageCommands) -> Menu:
    def has_lecture() -> bool:
        return workspace.lecture is not None

    def walk(way: int) -> None:
        if not presenter.lift_curtain():
            tour.walk(way)

    return Menu("open-lecture", N_("This lesson or lecture"), (
        Command("next", N_("Next stop or page"), partial(walk, 1), ("PgDown",)),
        Command("previous", N_("Previous stop or page"), partial(walk, -1), ("PgUp",)),
        Command("next-page", N_("Next page"), partial(tour.turn, 1), ("Ctrl+PgDown",), applies=has_lecture),
        Command("previous-page", N_("Previous page"), partial(tour.turn, -1), ("Ctrl+PgUp",), applies=has_lecture),
        Menu("go-to", N_("Go to a page"), entries=partial(pages.entries, tour)),
        Command("jump", N_("Choose a page from the list…"), partial(pages.offer, tour), ("Ctrl+G",),
                applies=has_lecture),
        None,
        Command("all-controls", N_("Show all the controls"), workspace.toggle_all_controls,
                applies=lambda: (has_lecture() or presenter.active) and pages.has_figure(),
                checked=lambda: workspace.all_controls),
        Command("restore-page", N_("Restore the page"), pages.restore,
                tip=N_("Put the scene back as the page has it"), applies=pages.has_trial),
        Command("close-lecture", N_("Close the lesson or lecture"), opener.close_lecture, ("Ctrl+W",),
                tip=N_("Close this, and go back to your own scene"), applies=has_lecture),
    ), applies=has_lecture)  # fmt: skip


def _while_presenting(presenter: Presenter, workspace: Workspace) -> Menu:
    in_hall = partial(Command, applies=lambda: presenter.active, yields_keys=True)
    return Menu("presenting", N_("While presenting"), (
        in_hall("blank", N_("Blank the screen"), presenter.toggle_blank, ("B", ".")),
        in_hall("pen", N_("Pen"), presenter.toggle_pen, ("D",), tip=N_("Draw over the slide"),
                checked=lambda: presenter.pen_is_down),
        in_hall("erase-pen", N_("Erase what the pen drew"), presenter.erase_pen, ("X",)),
        in_hall("hall-controls", N_("Show or hide the controls"), presenter.toggle_controls, ("C",)),
        in_hall("speaker-view", N_("Speaker's view"), presenter.toggle_speaker, ("V",),
                tip=N_("Notes, the next stop and a clock, in a window of their own"),
                applies=lambda: presenter.active and workspace.lecture, checked=lambda: presenter.speaker),
        in_hall("swap-screens", N_("Swap the screens"), presenter.swap_screens, ("W",),
                applies=lambda: presenter.active and presenter.desk),
        in_hall("leave-presenting", N_("Leave presenting"), presenter.escape, ("Esc",)),
    ), applies=lambda: presenter.active)  # fmt: skip


def _your_lecture(workspace: Workspace, opener: Opener, pages: PageCommands) -> Menu:
    store = workspace.store

    def has_page_figure() -> bool:
        return workspace.lecture is not None and pages.has_figure()

    return Menu("lecture", N_("Your lecture"), (
        Command("edit-lecture", N_("Edit the pages"), pages.toggle_editing,
                tip=N_("Write, add and reorder pages. A lesson becomes your own copy"),
                applies=lambda: workspace.lecture, checked=lambda: workspace.editing),
        Command("update-page", N_("Update this page's view"), pages.update,
                tip=N_("Make the current view this page's"), applies=has_page_figure),
        Command("page-up", N_("Move this page up"), partial(pages.move, -1), applies=partial(pages.has_beyond, -1)),
        Command("page-down", N_("Move this page down"), partial(pages.move, 1), applies=partial(pages.has_beyond, 1)),
        Command("delete-page", N_("Delete this page"), pages.delete,
                applies=lambda: pages.has_beyond(1) or pages.has_beyond(-1)),
        Command("save-view", N_("Save this view as a scene…"), pages.save_view, applies=has_page_figure),
        None,
        Command("locate-table", N_("Locate the table…"), opener.tables.locate_table,
                applies=lambda: store.fault and isinstance(store.scene.data, File)),
        Command("retry", N_("Try again"), lambda: workspace.current.retry(), applies=lambda: store.fault),
    ), applies=lambda: workspace.lecture or store.fault)  # fmt: skip
