"""From a back end's LLVM module to optimised machine code."""

import re
from typing import Any

import llvmlite.binding as llvm

from playtest.simulator.jit.machine_code import MachineCode, processor, target

_ADDRESS = re.compile(r"inttoptr \(i64 \d{6}")

# LLVM takes these only for the whole process.
llvm.set_option("playtest", "-unroll-runtime=false")  # a loop over seats ends before an unrolled copy would begin
if target().name.startswith("x86"):
    llvm.set_option("playtest", "-x86-cmov-converter=false")  # a branch on what the dice did cannot be predicted


def _machine() -> Any:
    """Return an LLVM target machine, set up as numba does for code that stays on this computer."""
    name, features = processor()
    relocation = "static" if target().name.startswith("x86") else "default"
    return target().create_target_machine(name, features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True)


def _symbols(module: Any) -> list[Any]:
    return [each for each in (*module.functions, *module.global_variables) if not each.name.startswith("llvm.")]


def showing_only(symbol: str, module: Any) -> Any:
    """Return the module with only one name visible, so that LLVM may rewrite every call and no name can clash."""
    for each in _symbols(module):
        if not each.is_declaration:
            each.linkage = "external" if each.name == symbol else "internal"
    return module


def has_dynamic_globals(module: Any) -> bool:
    """Say whether numba has put the address of some object of this process in a module."""
    return any(each.name.startswith("numba.dynamic") for each in module.global_variables)


def emit(symbol: str, module: Any) -> tuple[MachineCode, bool]:
    """Optimise a module, and return its machine code and whether another process can use that code.

    Another process cannot use code that holds an address in this one.
    """
    holds_address = has_dynamic_globals(module)
    showing_only(symbol, module)
    machine, tuning = _machine(), llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = tuning.slp_vectorization = False  # a game's loops run a few times each
    builder = llvm.create_pass_builder(machine, tuning)
    passes = builder.getModulePassManager()
    passes.add_refprune_pass()
    passes.run(module, builder)
    module.verify()
    holds_address = holds_address or bool(_ADDRESS.search(str(module)))
    needs = [each.name for each in _symbols(module) if each.is_declaration]
    return MachineCode(needs, machine.emit_object(module)), not holds_address
