"""Evaluates each line of its input with cv2, and prints the result as a line of JSON."""

import ast
import json
import sys

import cv2
import numpy as np

DEPTHS = ["uint8", "int8", "uint16", "int16", "int32", "float32", "float64"]


def scene(random):
    image = cv2.resize(
        random.integers(0, 256, (24, 32, 3), np.uint8), (128, 96), interpolation=cv2.INTER_CUBIC
    )
    cv2.rectangle(image, (20, 20), (60, 50), (250, 240, 230), -1)
    cv2.circle(image, (95, 60), 18, (5, 10, 15), -1)
    return image


def inputs():
    random = np.random.default_rng(7)
    color = scene(random)
    gray = cv2.cvtColor(color, cv2.COLOR_BGR2GRAY)
    mask = np.zeros_like(gray)
    cv2.fillPoly(mask, [np.array([[20, 15], [70, 20], [50, 40], [65, 70], [15, 60]])], 255)
    cv2.circle(mask, (100, 40), 15, 255, -1)
    square = random.uniform(-1, 1, (5, 5))
    camera = np.array([[100.0, 0, 64], [0, 100, 48], [0, 0, 1]])
    space = random.uniform(-1, 1, (20, 1, 3)).astype(np.float32)
    views = [
        cv2.projectPoints(space, np.array(turn), np.array(move), camera, None)[0]
        for turn, move in [([0.1, 0, 0], [0, 0, 5.0]), ([0, 0.2, 0.1], [0.5, 0, 5.0])]
    ]
    labels = np.arange(40, dtype=np.int32).reshape(-1, 1) % 2
    return {
        "color": color,
        "gray": gray,
        "moved": np.roll(gray, (1, 2), (0, 1)),
        "mask": mask,
        "a": random.uniform(0.5, 4, (8, 6)).astype(np.float32),
        "b": random.uniform(0.5, 4, (8, 6)).astype(np.float32),
        "square": square @ square.T + np.eye(5),
        "camera": camera,
        "distortion": np.array([[0.1, -0.05, 0.001, 0.002, 0]]),
        "space": space,
        "left": views[0],
        "right": views[1],
        "samples": (random.normal(0, 1, (40, 3)) + 2 * labels).astype(np.float32),
        "labels": labels,
    }


def numbers(value):
    if value is None:
        return []
    if isinstance(value, cv2.KeyPoint):
        return [*value.pt, value.size, value.angle, value.response]
    if isinstance(value, cv2.DMatch):
        return [value.queryIdx, value.trainIdx, value.distance]
    if isinstance(value, str):
        return list(value.encode())
    if isinstance(value, (list, tuple)):
        return [number for part in value for number in numbers(part)]
    return np.asarray(value, np.float64).ravel().tolist()


def callee(line):
    """The name of the outermost function or method of cv2."""
    calls = [node.func for node in ast.walk(ast.parse(line)) if isinstance(node, ast.Call)]
    return next((call.attr for call in calls if ast.unparse(call).startswith("cv2.")), None)


names = {"cv2": cv2, "np": np, **inputs()}
for line in sys.stdin:
    cv2.setRNGSeed(1)
    result = eval(line, names)
    is_array = isinstance(result, np.ndarray) and result.dtype.name in DEPTHS
    layout = [DEPTHS.index(result.dtype.name), result.shape] if is_array else None
    print(json.dumps({"callee": callee(line), "layout": layout, "numbers": numbers(result)}), flush=True)
