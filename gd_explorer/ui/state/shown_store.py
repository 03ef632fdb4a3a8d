"""The store that widgets are given."""

from gd_explorer.ui.state.store import Store

ShownStore = Store
