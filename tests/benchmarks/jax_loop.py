"""Logistic descent under jax.jit, recording its path and loss: jax_loop.py ROWS STEPS RATE. Compiling is not timed."""

import json
import sys

import jax
import jax.numpy as jnp
from timing import class_rows, median_ms

jax.config.update("jax_enable_x64", True)
COUNT, STEPS, RATE = int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])


@jax.jit
def descend(columns, y):
    def loss(theta):
        z = theta @ columns
        return jnp.mean(jax.nn.softplus(z) - y * z)

    def step(theta, _):
        value, gradient = jax.value_and_grad(loss)(theta)
        return theta - RATE * gradient, (theta, value)

    return jax.lax.scan(step, jnp.zeros(len(columns)), length=STEPS)[1]


x, y = map(jnp.asarray, class_rows(COUNT))
columns = jnp.stack([x, jnp.ones(COUNT)])
milliseconds = median_ms(lambda _: jax.block_until_ready(descend(columns, y)), 7)
print(json.dumps({"ms": milliseconds, "loss": float(descend(columns, y)[1][-1])}))
