# numba's internals have no types.
# mypy: disable-error-code="misc,attr-defined,import-untyped,method-assign,assignment"
"""Compiling a kernel and its subroutines, with only the passes that they need."""

from __future__ import annotations

import dis
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import llvmlite.binding as llvm
from numba.core import codegen, compiler, typed_passes, types, typing, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import PassManager
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from flekta.runtime.kernels.codegen.lowering import LoweringPass
from flekta.runtime.kernels.dependencies import subroutines_of

# On the analysers' kernels, higher levels take a fifth longer and give no faster code.
_OPTIMISATION_LEVEL = 1

_call_types: dict[Any, Any] = {}


def compile_kernel(function: Callable[..., Any], argument_types: tuple[Any, ...]) -> Any:
    """Gives numba's `CompileResult`."""
    with global_compiler_lock, _remembering_call_types():
        for subroutine in subroutines_of(function):
            _register(subroutine)
        return _compile(function, argument_types, _KernelLibrary, release_gil=True)


@cache
def _compile_subroutine(function: Callable[..., Any], argument_types: tuple[Any, ...]) -> Any:
    options = {"no_compile": True, "no_cpython_wrapper": True, "forceinline": True}
    return _compile(function, argument_types, _SubroutineLibrary, **options)


def _compile(
    function: Callable[..., Any],
    argument_types: tuple[Any, ...],
    library_class: Any,
    **options: Any,
) -> Any:
    flags = compiler.Flags()
    flags.nrt = False  # Kernels allocate nothing, so they need no reference counts.
    flags.no_cfunc_wrapper = True
    for name, value in options.items():
        setattr(flags, name, value)
    typing_context, context = cpu_target.typing_context, cpu_target.target_context
    library = library_class(context.codegen(), function.__qualname__)
    library.enable_object_caching()
    return compiler.compile_extra(
        typing_context, context, function, argument_types, None, flags, {}, library, _Pipeline
    )


@cache
def _register(subroutine: Callable[..., Any]) -> None:
    """Teach numba the type of a call of the subroutine, and how to make the call."""
    parameters = inspect.signature(subroutine)

    @infer_global(subroutine)
    class Template(AbstractTemplate):
        def generic(self, arguments: Any, named: Any) -> Any:
            argument_types = typing.fold_arguments(
                parameters,
                arguments,
                named,
                normal_handler=lambda index, parameter, given: _widened(given),
                default_handler=lambda index, parameter, default: types.Omitted(default),
                stararg_handler=None,
            )
            compiled = _compile_subroutine(subroutine, argument_types)
            return compiled.signature.replace(pysig=parameters)

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        compiled = _compile_subroutine(subroutine, signature.args)
        context.add_linking_libs([compiled.library])
        return context.call_internal(builder, compiled.fndesc, signature, values)

    lower_builtin(subroutine, types.VarArg(types.Any))(call)


def _widened(argument_type: Any) -> Any:
    """Or a subroutine would be compiled anew for each mixture of integer types."""
    plain = types.unliteral(argument_type)
    return types.int64 if isinstance(plain, types.Integer) and plain.bitwidth < 64 else plain


@contextmanager
def _remembering_call_types() -> Iterator[None]:
    """numba tries every template of `+` or `[]` anew at each use, and several times over."""
    resolve = types.Function.get_call_type

    def remembered(function: Any, context: Any, arguments: Any, named: Any) -> Any:
        key = function, tuple(arguments), tuple(dict(named).items())
        if key not in _call_types:
            _call_types[key] = resolve(function, context, arguments, named)
        return _call_types[key]

    types.Function.get_call_type = remembered
    try:
        yield
    finally:
        del types.Function.get_call_type


class _Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        if self._needs_rewriting():
            manager = compiler.DefaultPassBuilder.define_untyped_pipeline(self.state)
        else:
            manager = PassManager("kernel")
            manager.add_pass(untyped_passes.TranslateByteCode)
            manager.add_pass(untyped_passes.FixupArgs)
            manager.add_pass(untyped_passes.IRProcessing)
            manager.add_pass(untyped_passes.ReconstructSSA)
        manager.add_pass(typed_passes.NopythonTypeInference)
        manager.add_pass(typed_passes.PreLowerStripPhis)
        manager.add_pass(typed_passes.InlineOverloads)
        manager.add_pass(LoweringPass)
        manager.add_pass(typed_passes.NoPythonBackend)
        manager.finalize()
        return [manager]

    def _needs_rewriting(self) -> bool:
        """Only `raise`, inner functions and tests for `None` need numba's other early passes."""
        used = {instruction.opname for instruction in dis.get_instructions(self.state.func_id.code)}
        return any(word in name for name in used for word in ("RAISE", "FUNCTION", "NONE", "IS_OP"))


class _Library(codegen.JITCodeLibrary):
    """numba would optimise each function three times, and again within each of its callers."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _pass_builder(self) -> Any:
        options = llvm.create_pipeline_tuning_options(_OPTIMISATION_LEVEL)
        options.loop_unrolling = False
        options.loop_vectorization = True
        return llvm.create_pass_builder(self._codegen._tm, options)


class _SubroutineLibrary(_Library):
    """Only tidied, since it becomes machine code as a part of its kernel."""

    def _optimize_final_module(self) -> None:
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_aggressive_dce_pass()
        passes.run(self._final_module, self._pass_builder())

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _KernelLibrary(_Library):
    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:  # A subroutine.
                function.linkage = llvm.Linkage.internal
        builder = self._pass_builder()
        builder.getModulePassManager().run(self._final_module, builder)
