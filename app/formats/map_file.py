"""An alignment's map as an .npz. docs/exports.md has the NumPy that applies it."""

import io
from typing import Any

import numpy as np

from app.alignment.maps import KernelMap, LinearMap, Map
from app.alignment.placement import View
from app.errors import InvalidInput


def _map_arrays(map: Map) -> dict[str, Any]:
    match map:
        case LinearMap():
            return {"matrix": map.matrix}
        case KernelMap(kernel=kernel):
            shapes: dict[str, dict[str, float]] = {
                "rbf": {"gamma": kernel.gamma},
                "polynomial": {"degree": kernel.degree, "offset": kernel.offset},
            }
            return {"support": map.support, "matrix": map.dual} | shapes.get(kernel.name, {})
    raise InvalidInput(
        "map_not_exportable",
        "This alignment's map is neither linear nor a kernel map. Export its vectors instead.",
    )


def _side_arrays(view: View) -> dict[str, Any]:
    arrays = {"mean": view.space.mean}
    if placement := view.placement:
        return arrays | _map_arrays(placement.map) | {"mapped_mean": placement.mean}
    return arrays


def write_map(**sides: View) -> bytes:
    arrays = {
        f"{side}_{name}": array
        for side, view in sides.items()
        for name, array in _side_arrays(view).items()
    }
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()
