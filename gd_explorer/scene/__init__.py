"""All that the user chose, as frozen values, and how it is checked and changed."""
