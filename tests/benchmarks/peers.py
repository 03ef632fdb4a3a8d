"""What people use instead: the textbook numpy loop, scikit-learn and matplotlib. As a script, it writes their GIF."""

import sys

import numpy as np
from timing import median_ms, rows


def textbook_loop(x, y, rate, steps):
    design, theta, path, losses = np.column_stack([x, np.ones(len(x))]), np.zeros(2), [], []
    for _ in range(steps):
        residuals = design @ theta - y
        losses.append(np.mean(residuals**2))
        path.append(theta)
        theta = theta - rate * 2 / len(y) * design.T @ residuals
    return np.array(path), np.array(losses)


def huber_loop(x, y, rate, steps):
    w = b = 0.0
    history = []
    for _ in range(steps):
        residuals = w * x + b - y
        pulls = np.clip(residuals, -1, 1)
        history.append((w, b, np.mean(pulls * (residuals - pulls / 2))))
        w -= rate * (pulls @ x) / len(x)
        b -= rate * pulls.mean()
    return history


def logistic_loop(x, y, rate, steps):
    design = np.column_stack([x, np.ones(len(x))])
    theta = np.zeros(2)
    history = []
    for _ in range(steps):
        chances = 1 / (1 + np.exp(-design @ theta))
        history.append((theta, -np.mean(y * np.log(chances) + (1 - y) * np.log(1 - chances))))
        theta = theta - rate * (chances - y) @ design / len(y)
    return history


def sgd_regressor(x, y, epochs, seed):
    from sklearn.linear_model import SGDRegressor

    settings = {"penalty": None, "learning_rate": "constant", "eta0": 0.01, "tol": None}
    return SGDRegressor(max_iter=epochs, random_state=seed, **settings).fit(x[:, None], y)


def bias_variance_loop(data_sets, degrees):
    from sklearn.linear_model import LinearRegression

    random, x, grid = np.random.RandomState(0), np.linspace(-1, 1, 10), np.linspace(-1, 1, 201)
    for degree in range(1, degrees + 1):
        seen, asked = (np.vander(values, degree + 1)[:, :-1] for values in (x, grid))
        noisy = np.sin(np.pi * x) + 0.3 * random.normal(size=(data_sets, 10))
        np.var([LinearRegression().fit(seen, y).predict(asked) for y in noisy], axis=0)


def three_panels(count):
    """A 1280×720 figure, and a function that moves it to a step and returns what moved."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    x, y = rows(count)
    path, losses = textbook_loop(x, y, 0.01, 200)
    figure = FigureCanvasAgg(Figure((12.8, 7.2), 100)).figure
    fit, contour, loss = figure.subplots(1, 3)
    fit.scatter(x, y, s=10)
    w, b = np.meshgrid(np.linspace(-1, 4, 100), np.linspace(-5, 1, 100))
    moments = np.mean([x * x, x, x * y, y, y * y], axis=1)
    heights = w * w * moments[0] + 2 * w * b * moments[1] + b * b - 2 * w * moments[2] - 2 * b * moments[3] + moments[4]
    contour.contourf(w, b, heights, 14)
    loss.set(xlim=(0, 200), ylim=(0, losses[0]))
    lines = [axes.plot([], [], linewidth=2)[0] for axes in (fit, contour, loss)]

    def move(step):
        lines[0].set_data([-1, 2], path[step, 0] * np.array([-1, 2]) + path[step, 1])
        lines[1].set_data(*path[: step + 1].T)
        lines[2].set_data(np.arange(step + 1), losses[: step + 1])
        return lines

    return figure, move


def matplotlib_frames(count):
    """Milliseconds for a redraw, and for a frame with hand-written blitting. Neither reaches a screen."""
    figure, move = three_panels(count)
    redraw = median_ms(lambda step: (move(step), figure.canvas.draw()))
    background = figure.canvas.copy_from_bbox(figure.bbox)

    def blit(step):
        figure.canvas.restore_region(background)
        for line in move(step):
            line.axes.draw_artist(line)

    return redraw, median_ms(blit, 100)


if __name__ == "__main__":
    from matplotlib.animation import FuncAnimation, PillowWriter

    FuncAnimation(*three_panels(100), frames=100).save(sys.argv[1], writer=PillowWriter(fps=20))
