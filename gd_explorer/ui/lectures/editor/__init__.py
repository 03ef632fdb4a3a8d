"""Writing a lecture in the window: its list of pages, and a sheet of fields for each part of a page."""
