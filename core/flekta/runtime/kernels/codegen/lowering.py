# numba's internals have no types.
# mypy: disable-error-code="misc,attr-defined,import-untyped"
"""From numba's typed code to LLVM's. The less of that there is, the sooner it is compiled."""

from __future__ import annotations

from typing import Any

from numba.core import cgutils, lowering, typed_passes, types
from numba.core.compiler_machinery import register_pass

from flekta.runtime.kernels.codegen.entry import add_entry


class Lowering(lowering.Lower):
    """Reaches an array's element in a few instructions, where numba's general way takes thirty."""

    def lower_getitem(
        self, result_type: Any, expression: Any, array: Any, index: Any, signature: Any
    ) -> Any:
        if not self._is_element(array, index):
            return super().lower_getitem(result_type, expression, array, index, signature)
        dtype = self.typeof(array.name).dtype
        value = self.context.unpack_value(self.builder, dtype, self._address(array, index))
        return self.context.cast(self.builder, value, dtype, result_type)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        if not self._is_element(array, index):
            return super().lower_setitem(array, index, value, signature)
        dtype = self.typeof(array.name).dtype
        stored = self._cast_var(value, dtype)
        return self.context.pack_value(self.builder, dtype, stored, self._address(array, index))

    def _is_element(self, array: Any, index: Any) -> bool:
        """Whether this is one number of a contiguous array, such as `rows[3, 1]`."""
        array_type, index_type = self.typeof(array.name), self.typeof(index.name)
        if not isinstance(array_type, types.Array) or self.context.enable_boundscheck:
            return False
        index_types = index_type if isinstance(index_type, types.BaseTuple) else [index_type]
        return (
            array_type.layout == "C"
            and array_type.aligned
            and len(index_types) == array_type.ndim > 0
            and all(isinstance(each, types.Integer) for each in index_types)
        )

    def _address(self, array: Any, index: Any) -> Any:
        builder = self.builder
        field = self.context.data_model_manager[self.typeof(array.name)].get_field_position
        fields = self.loadvar(array.name)
        values, index_types = [self.loadvar(index.name)], [self.typeof(index.name)]
        if isinstance(index_types[0], types.BaseTuple):
            values, index_types = cgutils.unpack_tuple(builder, values[0]), index_types[0]
        offset = None
        for axis, (value, index_type) in enumerate(zip(values, index_types, strict=True)):
            size = builder.extract_value(fields, [field("shape"), axis])
            position = self.context.cast(builder, value, index_type, types.intp)
            if index_type.signed:
                is_negative = builder.icmp_signed("<", position, position.type(0))
                position = builder.select(is_negative, builder.add(position, size), position)
            if offset is not None:
                position = builder.add(builder.mul(offset, size), position)
            offset = position
        return builder.gep(builder.extract_value(fields, field("data")), [offset], inbounds=True)

    def create_cpython_wrapper(self, release_gil: bool = False) -> None:
        add_entry(self, release_gil)


@register_pass(mutates_CFG=True, analysis_only=False)
class LoweringPass(typed_passes.BaseNativeLowering):
    _name = "flekta_lowering"
    lowering_class = Lowering
