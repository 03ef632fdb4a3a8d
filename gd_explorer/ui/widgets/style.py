"""The look of the controls, taken from the figures' theme."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QLabel

from gd_explorer.base.i18n import N_
from gd_explorer.base.resources import RESOURCES
from gd_explorer.plotting.theme import DARK, LIGHT, Theme, mix
from gd_explorer.ui.state.preferences import settings

APPEARANCES = {"system": N_("Follow the system"), "light": N_("Light"), "dark": N_("Dark")}


def chosen_appearance() -> str:
    return str(settings().value("appearance", "system"))


def current_theme() -> Theme:
    appearance = chosen_appearance()
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    if appearance == "dark" or (appearance != "light" and system_is_dark):
        return DARK
    return LIGHT


def accent(theme: Theme) -> str:
    return theme.run(1)


def palette_of(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    chrome = mix(theme.paper, theme.data, 0.07)
    palette = QPalette(QColor(mix(theme.paper, theme.data, 0.12)), QColor(chrome))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.ink),
        ((role.Base, role.ToolTipBase, role.HighlightedText), theme.paper),
        ((role.AlternateBase,), chrome),
        ((role.Highlight, role.Accent, role.Link), accent(theme)),
        ((role.PlaceholderText,), theme.muted),
        ((role.Mid,), mix(theme.paper, theme.rule, 0.6)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(mix(chrome, theme.ink, 0.4)))
    return palette


def _icon(name: str) -> str:
    return f'url("{(RESOURCES / "icons" / name).as_posix()}.svg")'


def sheet_of(theme: Theme) -> str:
    edge = mix(theme.paper, theme.rule, 0.75)
    hover = mix(theme.paper, theme.data, 0.18)
    line = mix(theme.paper, theme.rule, 0.5)
    blue = accent(theme)
    return f"""
        QMainWindow {{ background: {mix(theme.paper, theme.data, 0.07)}; }}
        QCheckBox::indicator, QListView::indicator, QMenu::indicator:non-exclusive {{
            width: 12px; height: 12px; border: 1px solid {theme.muted}; border-radius: 3px;
        }}
        QCheckBox::indicator:unchecked, QListView::indicator:unchecked, QMenu::indicator:non-exclusive:unchecked {{
            background: {theme.paper};
        }}
        QCheckBox::indicator:checked, QListView::indicator:checked, QMenu::indicator:non-exclusive:checked {{
            background: {LIGHT.run(1)}; border-color: {blue}; image: {_icon("tick")};
        }}
        QCheckBox:focus {{ color: {blue}; }}
        QLineEdit {{ border: 1px solid {edge}; border-radius: 4px; padding: 2px 4px; background: {theme.paper}; }}
        QLineEdit:focus {{ border-color: {blue}; }}
        QAbstractSpinBox QLineEdit, QComboBox QLineEdit, QAbstractItemView QLineEdit {{ border: none; padding: 0; }}
        QPushButton {{ border: 1px solid {edge}; border-radius: 4px; padding: 3px 9px; background: {theme.paper}; }}
        QComboBox {{ border: 1px solid {edge}; border-radius: 4px; padding: 3px 6px; background: {theme.paper}; }}
        QComboBox:focus {{ border-color: {blue}; }}
        QComboBox::drop-down {{ border: none; width: 18px; }}
        QComboBox::down-arrow {{ image: {_icon("down")}; width: 9px; }}
        QComboBox QAbstractItemView {{ selection-background-color: {hover}; selection-color: {theme.ink}; }}
        QListView::item:selected {{ background: {hover}; color: {theme.ink}; }}
        QPlainTextEdit, QTextEdit, QListView {{ border: 1px solid {edge}; background: {theme.paper}; }}
        QPlainTextEdit:focus, QTextEdit:focus, QListView:focus {{ border-color: {blue}; }}
        QMenu {{ border: 1px solid {theme.rule}; background: {mix(theme.paper, theme.data, 0.07)}; padding: 3px 0; }}
        QMenu::separator {{ height: 1px; margin: 3px 8px; background: {edge}; }}
        QMenu::item {{ padding: 3px 22px 3px 10px; }}
        QMenu::indicator {{ width: 12px; height: 12px; position: relative; left: 6px; }}
        #side QScrollBar {{ width: 8px; background: transparent; }}
        #side QScrollBar::handle {{ background: {theme.rule}; border-radius: 3px; margin: 1px; min-height: 30px; }}
        #side QScrollBar::add-line, #side QScrollBar::sub-line {{ height: 0; }}
        #side QScrollBar::add-page, #side QScrollBar::sub-page {{ background: transparent; }}
        QMenu::item:selected {{ background: {hover}; color: {theme.ink}; }}
        QToolButton {{ border: 1px solid transparent; border-radius: 4px; padding: 2px; }}
        QPushButton:hover, QToolButton:hover, QPushButton:checked {{ background: {hover}; }}
        QPushButton:focus, QToolButton:focus, QPushButton:checked {{ border-color: {blue}; }}
        QPushButton::menu-indicator {{ subcontrol-position: right center; right: 3px; }}
        QPushButton[opens_menu="true"] {{ padding-right: 18px; }}
        QPushButton[primary="true"]:enabled {{ background: {blue}; border-color: {blue}; color: {theme.paper}; }}
        QPushButton[primary="true"]:focus {{ border-color: {theme.ink}; }}
        QPushButton[quiet="true"] {{ border-color: transparent; background: transparent; padding: 3px 6px; }}
        QPushButton[quiet="true"]:hover {{ background: {hover}; }}
        QPushButton[quiet="true"]:focus {{ border-color: {blue}; }}
        QLineEdit[large="true"] {{ font-size: 16px; font-weight: 600; }}
        #descent-bar {{ border: none; border-bottom: 1px solid {line}; }}
        #side {{ border: none; border-right: 1px solid {line}; }}
        #welcome {{ border: 1px solid {mix(theme.paper, blue, 0.4)}; border-radius: 6px; margin: 0 10px 10px 10px;
            background: {mix(theme.paper, blue, 0.1)}; }}
        QLabel[role="section"] {{ font-size: 14px; font-weight: 600; }}
        QLabel[role="heading"] {{ font-weight: 600; }}
        QLabel[role="muted"], QToolButton[role="muted"] {{ color: {theme.muted}; }}
        QLabel[role="alarm"] {{ color: {theme.alarm}; }}
    """


def plain_label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """A label that never takes a user's text for markup."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setProperty("role", role)
    return label


def set_role(label: QLabel, role: str) -> None:
    if role != label.property("role"):
        label.setProperty("role", role)
        label.style().polish(label)


def _bar(left: float, width: float = 2.2) -> list[tuple[float, float]]:
    return [(left, 4), (left + width, 4), (left + width, 16), (left, 16)]


_GLYPHS: dict[str, list[list[tuple[float, float]]]] = {
    "play": [[(5.5, 2.5), (17.5, 10), (5.5, 17.5)]],
    "pause": [_bar(5, 3.6), _bar(11.4, 3.6)],
    "forward": [[(5, 4), (13, 10), (5, 16)], _bar(13)],
    "back": [[(15, 4), (7, 10), (15, 16)], _bar(4.8)],
    "last": [[(2, 4), (9, 10), (2, 16)], [(9, 4), (16, 10), (9, 16)], _bar(16)],
    "first": [[(18, 4), (11, 10), (18, 16)], [(11, 4), (4, 10), (11, 16)], _bar(1.8)],
}


def glyph(name: str, colour: str) -> QIcon:
    """The player's icons, drawn rather than taken from a font that may lack them."""
    picture = QPixmap(80, 80)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(4, 4)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        for corners in _GLYPHS[name]:
            painter.drawPolygon([QPointF(x, y) for x, y in corners])
    return QIcon(picture)
