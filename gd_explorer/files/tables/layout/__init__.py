"""Where the cells are: from a file's bytes to named columns below a header."""
