"""Prints frontend/protocol.js: the messages of `logit_lab.protocol`, as JSDoc types."""

import json
from typing import Annotated, Any, Literal, TypeAliasType, Union, get_args, get_origin

import msgspec
import numpy as np

from logit_lab.protocol.base import Frames
from logit_lab.protocol.messages import Progress, Request, Response

HEADER = """\
// Generated from logit_lab/protocol by `make generate`.

/** @typedef {Float64Array | Uint8Array | Int8Array | Int32Array} NumberArray */
/** @typedef {{frames: NumberArray, width: number}} Frames */
"""
SIMPLE_TYPES: dict[Any, str] = {
    Any: "unknown",
    bool: "boolean",
    float: "number",
    int: "number",
    str: "string",
    type(None): "null",
    np.ndarray: "NumberArray",
    Frames: "Frames",
}


def generate_protocol() -> str:
    typedefs: dict[str, str] = {}

    def format_type(annotation: Any, allows_omission: bool) -> str:
        if annotation in SIMPLE_TYPES:
            return SIMPLE_TYPES[annotation]
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin is Literal:
            return " | ".join(map(json.dumps, arguments))
        if origin in (Annotated, list, tuple):
            item = format_type(arguments[0], allows_omission)
            return item if origin is Annotated else f"Array<{item}>"
        if origin is dict:
            return f"Record<string, {format_type(arguments[1], allows_omission)}>"
        if origin is Union:
            return " | ".join(format_type(each, allows_omission) for each in arguments)
        name: str = annotation.__name__
        if name not in typedefs:
            typedefs[name] = ""  # a type may contain itself
            typedefs[name] = format_typedef(annotation, allows_omission)
        return name

    def format_typedef(annotation: Any, allows_omission: bool) -> str:
        name = annotation.__name__
        if isinstance(annotation, TypeAliasType):
            return (
                f"/** @typedef {{{format_type(annotation.__value__, allows_omission)}}} {name} */"
            )
        lines = ["/**", f" * @typedef {{object}} {name}"]
        if tag := annotation.__struct_config__.tag:
            lines.append(f' * @property {{"{tag}"}} type')
        for field in msgspec.structs.fields(annotation):
            key = field.encode_name
            key = f"[{key}]" if allows_omission and not field.required else key
            lines.append(f" * @property {{{format_type(field.type, allows_omission)}}} {key}")
        return "\n".join([*lines, " */"])

    format_type(Request, allows_omission=True)
    for message in (Response, Progress):
        format_type(message, allows_omission=False)
    return HEADER + "\n".join(typedefs.values()) + "\n\nexport {};\n"


if __name__ == "__main__":
    print(generate_protocol(), end="")
