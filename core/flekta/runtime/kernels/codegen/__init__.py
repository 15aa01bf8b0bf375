"""numba's compiler, fitted to kernels: it takes under half the time, and a call a tenth.

Only this package and `loading` reach into numba's internals, which is why numba has an upper
bound. To raise the bound, run `tests/runtime/test_every_kernel.py`.

- `pipeline` chooses the passes, and compiles each subroutine once for all its callers.
- `lowering` turns numba's typed code into LLVM's.
- `entry` is the function that Python calls, which first checks the arguments' types.
"""
