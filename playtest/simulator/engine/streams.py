"""Random streams. Each is a counter fed through the SplitMix64 mixer, so any game can start without those before it."""

from playtest.simulator.jit import Record, compiled, inlined, record_type
from playtest.simulator.jit.native import multiply_high, shift_right, wrapping_add, wrapping_multiply

STREAM = record_type(counter="i8")

_STEP = 0x9E3779B97F4A7C15 - (1 << 64)
_FIRST_MIX = 0xBF58476D1CE4E5B9 - (1 << 64)
_SECOND_MIX = 0x94D049BB133111EB - (1 << 64)
_FRACTION_BITS = 53


@inlined
def scramble(word: int) -> int:
    word = wrapping_multiply(word ^ shift_right(word, 30), _FIRST_MIX)
    word = wrapping_multiply(word ^ shift_right(word, 27), _SECOND_MIX)
    return word ^ shift_right(word, 31)


@inlined
def skip(counter: int, words: int) -> int:
    """Return the counter that a stream will have after this many words."""
    return wrapping_add(counter, wrapping_multiply(words, _STEP))


@inlined
def derive(key: int, label: int) -> int:
    """Return the key of the sub-stream with this label."""
    return scramble(skip(key, label + 1))


@inlined
def random_word(stream: Record) -> int:
    """Draw 64 random bits from anything with a `counter`: a stream or a bot."""
    counter = wrapping_add(stream.counter, _STEP)
    stream.counter = counter
    return scramble(counter)


@inlined
def take_digit(word: int, base: int) -> tuple[int, int]:
    """Take one digit below `base` off the top of a random word. Return it and the rest, which holds more digits."""
    return multiply_high(word, base), wrapping_multiply(word, base)


@inlined
def random_below(stream: Record, limit: int) -> int:
    """Draw a whole number from 0 to `limit` - 1."""
    return multiply_high(random_word(stream), limit)


@compiled
def random_fraction(stream: Record) -> float:
    """Draw a number from 0 up to, but not including, 1."""
    return shift_right(random_word(stream), 64 - _FRACTION_BITS) / (1 << _FRACTION_BITS)
