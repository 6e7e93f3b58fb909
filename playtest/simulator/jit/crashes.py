"""Saying that machine code has crashed, where the process would otherwise vanish or hang without a word.

The handlers are machine code themselves, as Python cannot safely run after a crash.
"""

import ctypes
import faulthandler
import functools
import signal
import struct
import sys
import threading

from playtest.simulator.jit.machine_code import new_engine

_LINE = (
    "Error: The compiled code crashed. If a game or strategy is your own, look for a wrong array_at or a function that"
    " calls itself without end. Otherwise set the environment variable PLAYTEST_JIT to public, and try again.\n"
)
_SHARED = f"""
@line = private constant [{len(_LINE)} x i8] c"{_LINE}"
@told = private global i32 0
define private void @hold_all_but_the_first_thread() {{
  br label %try
try:
  %late = atomicrmw xchg ptr @told, i32 1 seq_cst
  %first = icmp eq i32 %late, 0
  br i1 %first, label %go, label %try
go:
  ret void
}}"""
_SPARE_STACK_BYTES = 1 << 16

_thread = threading.local()
_installing = threading.Lock()


def _handler(code: str) -> ctypes.c_void_p:
    return ctypes.c_void_p(new_engine(_SHARED + code).get_function_address("report"))


if sys.platform == "win32":
    _kernel32 = ctypes.WinDLL("kernel32")

    def _function(name: str) -> str:
        return f"inttoptr (i64 {ctypes.cast(_kernel32[name], ctypes.c_void_p).value} to ptr)"

    @functools.cache
    def _install() -> int:
        """Install the crash handler, and return the thread-local slot that marks a thread as watched.

        Windows cannot unwind through our code to the handler in ctypes, so this handler comes first. It sees every
        exception in the process, and acts only on a fault in a thread that has set the slot.
        """
        slot = int(_kernel32.TlsAlloc())
        code = f"""
        define i32 @report(ptr %exception) {{
          %written = alloca i32
          %record = load ptr, ptr %exception
          %status = load i32, ptr %record
          %kind = lshr i32 %status, 28
          %fault = icmp eq i32 %kind, 12
          br i1 %fault, label %whose, label %pass
        whose:
          %mark = call i64 {_function("TlsGetValue")}(i32 {slot})
          %other = icmp eq i64 %mark, 0
          br i1 %other, label %pass, label %tell
        tell:
          call void @hold_all_but_the_first_thread()
          %errors = call ptr {_function("GetStdHandle")}(i32 -12)
          call i32 {_function("WriteFile")}(ptr %errors, ptr @line, i32 {len(_LINE)}, ptr %written, ptr null)
          call i32 {_function("TerminateProcess")}(i64 -1, i32 1)
          br label %pass
        pass:
          ret i32 0
        }}"""
        _kernel32.AddVectoredExceptionHandler(1, _handler(code))
        return slot

    def _watch_thread() -> None:
        _kernel32.TlsSetValue(_install(), ctypes.c_void_p(1))
        _kernel32.SetThreadStackGuarantee(ctypes.byref(ctypes.c_ulong(_SPARE_STACK_BYTES)))

else:
    _libc = ctypes.CDLL(None)
    _LINUX = sys.platform == "linux"  # or else macOS, whose structures differ

    @functools.cache
    def _install() -> None:
        code = f"""
        declare i64 @write(i32, ptr, i64)
        declare void @_exit(i32)
        define void @report(i32 %signal) {{
          call void @hold_all_but_the_first_thread()
          call i64 @write(i32 2, ptr @line, i64 {len(_LINE)})
          call void @_exit(i32 1)
          unreachable
        }}"""
        layout, on_spare_stack = ("P128xi12x", 0x08000000) if _LINUX else ("P4xi", 1)
        action = struct.pack(layout, _handler(code).value, on_spare_stack)
        for number in (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE, signal.SIGABRT, signal.SIGTRAP):
            _libc.sigaction(int(number), action, None)

    def _watch_thread() -> None:
        _install()
        _thread.stack = ctypes.create_string_buffer(_SPARE_STACK_BYTES)  # the thread's own may have overflowed
        size_and_flags = (0, _SPARE_STACK_BYTES) if _LINUX else (_SPARE_STACK_BYTES, 0)
        _libc.sigaltstack(struct.pack("PNN", ctypes.addressof(_thread.stack), *size_and_flags), None)


def report_crashes() -> None:
    """Report any later crash in this thread. Under `python -X faulthandler`, Python gives its own account instead."""
    if not hasattr(_thread, "watched") and not faulthandler.is_enabled():
        with _installing:
            _watch_thread()
        _thread.watched = True
