"""A student's loop in numpy, which can be made with any slip. It shares nothing with the program."""

import numpy as np
import textbook

X, Y = textbook.line_data()


def gradient(w, b, x, y, *, for_w=2.0, for_b=2.0, l2=0.0, l2_b=0.0, has_x=True, broadcasts=False):
    column = x[:, None] if broadcasts else x
    r = w * column + b - y
    return np.array([for_w * np.mean(r * column if has_x else r) + 2 * l2 * w, for_b * np.mean(r) + 2 * l2_b * b])


def moved(rule, g, rate, m, v, t, epsilon):
    """The move, and the new m and v."""
    match rule:
        case "momentum":
            m = 0.9 * m + g
            return rate * m, m, v
        case "ng":
            m = 0.9 * m + 0.1 * g
            return rate * m, m, v
        case "velocity":
            m = 0.9 * m - rate * g
            return -m, m, v
        case "adagrad in root":
            v = v + g**2
            return rate * g / np.sqrt(v + epsilon), m, v
        case "rmsprop in root":
            v = 0.99 * v + 0.01 * g**2
            return rate * g / np.sqrt(v + epsilon), m, v
        case "adam":
            m = 0.9 * m + 0.1 * g
            v = 0.999 * v + 0.001 * g**2
            return rate * m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + epsilon), m, v
    return rate * g, m, v


def history(steps=30, x=X, y=Y, rate=0.01, rule="", power=0, batch=0, first=None, start=(0, 0), **more):
    keeps = more.pop("keeps", False)
    theta = np.array(start, more.pop("dtype", float))
    epsilon = more.pop("epsilon", 1e-8)
    rows = [theta.copy()]
    m = v = g = 0
    for t in range(1, steps + 1):
        begin = (t - 1) * batch % len(x)
        part = slice(begin, begin + batch) if batch else slice(None)
        g = keeps * g + gradient(*theta, x[part], y[part], **more)
        move, m, v = moved(rule, g, rate / t**power, m, v, t, epsilon)
        if first is not None:
            theta[first] -= move[first]
            move = rate * gradient(*theta, x[part], y[part], **more)
            move[first] = 0
        theta[:] = theta - move
        rows.append(theta.copy())
    return np.array(rows, float)


def in_data_units(rows):
    """A history on standardized x, converted back."""
    w = rows[:, 0] / X.std()
    return np.column_stack([w, rows[:, 1] - w * X.mean()])
