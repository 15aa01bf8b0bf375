# numba's internals have no types.
# mypy: disable-error-code="misc,attr-defined,import-untyped"
"""The function that Python calls: `entry(classes, arguments)`.

It runs the kernel if the arguments have the types that it was compiled for, and otherwise gives
`NotImplemented`. numba's own dispatcher would spell out every named tuple's fields on each call,
which takes longer than a kernel's work on one sentence. `classes` is `signatures.classes_of` the
arguments that the code was asked for.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.callwrapper import PyCallWrapper

_INT = ir.IntType(32)
_POINTER = cgutils.voidptr_t
# numpy's `PyArrayObject`, whose layout is a fixed part of its C interface.
_ARRAY_OBJECT = ir.LiteralStructType(
    [
        ir.ArrayType(cgutils.int8_t, object.__basicsize__),
        _POINTER,  # data
        _INT,  # ndim
        _POINTER,  # shape
        _POINTER,  # strides
        _POINTER,  # base
        _POINTER,  # dtype
        _INT,  # flags
    ]
)
_NDIM, _DTYPE, _FLAGS = 2, 6, 7
_CONTIGUOUS = {"C": 0x1, "F": 0x2, "A": 0}
_ALIGNED, _WRITEABLE = 0x100, 0x400
_EQUAL = 2  # Python's `Py_EQ`.


def add_entry(lowering: Any, release_gil: bool) -> None:
    """Add it to the library of the kernel that has just been lowered."""
    context, description = lowering.context, lowering.fndesc
    module = context.create_module("entry")
    kernel_type = context.call_conv.get_function_type(description.restype, description.argtypes)
    kernel = ir.Function(module, kernel_type, description.llvm_func_name)
    _Entry(context, module, kernel, description, lowering.env, None, release_gil).build()
    lowering.library.add_ir_module(module)


class _Entry(PyCallWrapper):
    def build_wrapper(self, api: Any, builder: Any, closure: Any, args: Any, kws: Any) -> None:
        classes, arguments = api.tuple_getitem(args, 0), api.tuple_getitem(args, 1)
        expected = (api.tuple_getitem(classes, number) for number in count())
        _Checks(api, expected).check(arguments, types.Tuple(self.fndesc.argtypes))
        super().build_wrapper(api, builder, closure, arguments, kws)


class _Checks:
    """Emits tests that leave the entry at the first mismatch."""

    def __init__(self, api: Any, expected: Iterator[Any]) -> None:
        self._api, self._builder, self._expected = api, api.builder, expected
        self._refusal = self._builder.append_basic_block()
        with self._builder.goto_block(self._refusal):
            not_implemented = api.get_c_object("_Py_NotImplementedStruct")
            api.incref(not_implemented)
            self._builder.ret(not_implemented)

    def check(self, value: Any, numba_type: Any) -> None:
        self._require_equal(self._api.get_type(value), next(self._expected))
        if isinstance(numba_type, types.Array):
            self._check_array(value, numba_type)
        elif isinstance(numba_type, types.BaseTuple):
            size = self._api.tuple_size(value)
            self._require_equal(size, size.type(len(numba_type)))
            for index, item_type in enumerate(numba_type):
                self.check(self._api.tuple_getitem(value, index), item_type)

    def _check_array(self, array: Any, array_type: Any) -> None:
        builder = self._builder
        fields = builder.bitcast(array, _ARRAY_OBJECT.as_pointer())
        ndim, dtype, flags = (
            builder.load(cgutils.gep_inbounds(builder, fields, 0, field))
            for field in (_NDIM, _DTYPE, _FLAGS)
        )
        self._require_equal(ndim, _INT(array_type.ndim))
        needed = _CONTIGUOUS[array_type.layout]
        needed |= _ALIGNED if array_type.aligned else 0
        needed |= _WRITEABLE if array_type.mutable else 0
        self._require_equal(builder.and_(flags, _INT(needed)), _INT(needed))
        compare_type = ir.FunctionType(_INT, [_POINTER, _POINTER, _INT])
        compare = cgutils.get_or_insert_function(
            builder.module, compare_type, "PyObject_RichCompareBool"
        )
        is_same = builder.call(compare, [dtype, next(self._expected), _INT(_EQUAL)])
        self._require_equal(is_same, _INT(1))

    def _require_equal(self, first: Any, second: Any) -> None:
        passed = self._builder.append_basic_block()
        self._builder.cbranch(
            self._builder.icmp_unsigned("==", first, second), passed, self._refusal
        )
        self._builder.position_at_end(passed)
