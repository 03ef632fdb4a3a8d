"""How large a scene may be. Anything larger is refused before memory is taken."""

ROWS = 2_000_000
FEATURES = 50
DEGREE = 15
WEIGHTS = 135  # every product of two features up to that degree
STEPS = 2_000_000
RUNS = 12
CHANGES = 100  # of settings, in one run
PANELS = 6  # at a time
ANNOTATIONS = 100  # in one scene
CHARACTERS = 500  # in a name, a title or an annotation
FORMULA_LENGTH = 300  # characters
FORMULA_WORDS = 80  # numbers and names
FORMULA_DEPTH = 10  # brackets, powers and functions inside each other
FORMULA_PARTS = 800  # numbers, variables and operations, in a typed formula or in one of its slopes
CELLS = 40_000_000  # rows × features
RECORDED = 50_000_000  # steps × parameters, over all runs
BATCH_WORK = 20_000_000_000  # steps × batch size × parameters, over all runs
ROW_WORK = 100_000_000_000  # multiplications over all runs, under a loss that visits every row at every step

MAGNITUDE = 1e100  # of any value or power of x, so that squares and their sums stay finite
