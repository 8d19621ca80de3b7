"""A SIMD vector type for kernels, on LLVM's portable vectors.

Vectors take Python's operators, `abs`, `min`, `max` and `math.sqrt`, so a metric's own functions
work on them. A number beside a vector stands for that number in every lane. Nothing is reordered
or fused unasked, so each lane gets the very bits that plain arithmetic would.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

# float64 lanes. LLVM splits them over narrower registers, and sums keep their order everywhere.
LANES = 8

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
REGISTER_BYTES = 64 if "+avx512bw" in _FEATURES else 32 if "+avx2" in _FEATURES else 16

_I32, _I64 = ir.IntType(32), ir.IntType(64)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype}x{lanes})")

    @property
    def is_float(self) -> bool:
        return isinstance(self.dtype, types.Float)

    @property
    def llvm(self) -> Any:
        return ir.VectorType(cpu_target.target_context.get_value_type(self.dtype), self.lanes)


@register_model(Vector)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


class Code:
    """Writes the LLVM instructions of one primitive."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder = context, builder
        self.kinds, self.values, self.result = signature.args, values, signature.return_type

    def vector(self, argument: int, kind: Vector) -> Any:
        """The argument, repeated in every lane if it is a number."""
        value, given = self.values[argument], self.kinds[argument]
        if isinstance(given, Vector):
            return value
        number = self.context.cast(self.builder, value, given, kind.dtype)
        first = self.builder.insert_element(kind.llvm(ir.Undefined), number, _I32(0))
        return self.shuffle(first, first, [0] * kind.lanes)

    def integer(self, argument: int) -> Any:
        value, given = self.values[argument], self.kinds[argument]
        return self.context.cast(self.builder, value, given, types.int64)

    def array(self, argument: int) -> Any:
        make = self.context.make_array(self.kinds[argument])
        return make(self.context, self.builder, self.values[argument])

    def address(self, argument: int, offset: Any, pointee: Any) -> Any:
        element = self.builder.gep(self.array(argument).data, [offset])
        return self.builder.bitcast(element, pointee.as_pointer())

    def load_some(self, offset: Any, count_argument: int, kind: Vector) -> Any:
        lanes = Vector(types.int64, LANES)
        counts = self.vector(count_argument, lanes)
        mask = self.compare("<", lanes, lanes.llvm(list(range(LANES))), counts)
        address = self.address(0, offset, kind.llvm)
        name = f"llvm.masked.load.{_suffix(kind)}.p0"
        return self.call(name, kind.llvm, address, _I32(1), mask, kind.llvm(None))

    def shuffle(self, first: Any, second: Any, order: Any) -> Any:
        order = list(order)
        return self.builder.shuffle_vector(first, second, ir.VectorType(_I32, len(order))(order))

    def call(self, name: str, result: Any, *values: Any) -> Any:
        shape = ir.FunctionType(result, [value.type for value in values])
        function = cgutils.get_or_insert_function(self.builder.module, shape, name)
        return self.builder.call(function, values)

    def lanewise(self, name: str, kind: Vector, *values: Any) -> Any:
        return self.call(f"llvm.{name}.{_suffix(kind)}", kind.llvm, *values)

    def compare(self, symbol: str, kind: Vector, first: Any, second: Any) -> Any:
        compare = self.builder.fcmp_ordered if kind.is_float else self.builder.icmp_signed
        return compare(symbol, first, second)

    def combine(self, operation: Any, kind: Vector, first: Any, second: Any) -> Any:
        if operation in (min, max):
            keep = self.compare("<" if operation is min else ">", kind, first, second)
            return self.builder.select(keep, first, second)
        return getattr(self.builder, "f" * kind.is_float + _ARITHMETIC[operation])(first, second)

    def convert(self, value: Any, given: Vector, wanted: Vector) -> Any:
        if given.dtype == wanted.dtype:
            return value
        grows = wanted.dtype.bitwidth > given.dtype.bitwidth
        if given.is_float != wanted.is_float:
            name = "fptosi" if given.is_float else "sitofp"
        elif given.is_float:
            name = "fpext" if grows else "fptrunc"
        else:
            name = "sext" if grows else "trunc"
        return getattr(self.builder, name)(value, wanted.llvm)


def _suffix(kind: Vector) -> str:
    return f"v{kind.lanes}{'f' if kind.is_float else 'i'}{kind.dtype.bitwidth}"


def primitive(result_of: Callable[..., Any]) -> Callable[[Callable[[Code], Any]], Any]:
    """Define a function for kernels, from its result's type and the code that it writes."""

    def define(write: Callable[[Code], Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            kinds = signature.args[0].types
            unpacked = cgutils.unpack_tuple(builder, values[0])
            value = write(Code(context, builder, signature.return_type(*kinds), unpacked))
            return context.get_dummy_value() if value is None else value

        def typed(_context: Any, *kinds: Any) -> Any:
            return result_of(*kinds)(types.StarArgTuple.from_types(kinds)), generate

        typed.__name__, typed.__doc__ = write.__name__, write.__doc__
        return intrinsic(prefer_literal=True)(typed)

    return define


def _vector_among(*kinds: Any) -> Any:
    vectors = {kind for kind in kinds if isinstance(kind, Vector)}
    return vectors.pop() if len(vectors) == 1 else None


_ARITHMETIC = {
    **dict.fromkeys([operator.add, operator.iadd], "add"),
    **dict.fromkeys([operator.sub, operator.isub], "sub"),
    **dict.fromkeys([operator.mul, operator.imul], "mul"),
    **dict.fromkeys([operator.and_, operator.iand], "and_"),
    **dict.fromkeys([operator.or_, operator.ior], "or_"),
    operator.truediv: "div",
}
_COMPARISONS = {
    operator.lt: "<",
    operator.le: "<=",
    operator.gt: ">",
    operator.ge: ">=",
    operator.eq: "==",
    operator.ne: "!=",
}


def _define_binary(operation: Any) -> None:
    def result_of(first: Any, second: Any) -> Any:
        kind = _vector_among(first, second)
        return Vector(types.boolean, kind.lanes) if kind and operation in _COMPARISONS else kind

    def generate(*arguments: Any) -> Any:
        code = Code(*arguments)
        kind = _vector_among(*code.kinds)
        operands = code.vector(0, kind), code.vector(1, kind)
        if operation in _COMPARISONS:
            return code.compare(_COMPARISONS[operation], kind, *operands)
        return code.combine(operation, kind, *operands)

    type_callable(operation)(lambda _context: result_of)
    for kinds in ((Vector, Vector), (Vector, types.Number), (types.Number, Vector)):
        lower_builtin(operation, *kinds)(generate)


def _define_unary(operation: Any, name: str) -> None:
    def generate(*arguments: Any) -> Any:
        code = Code(*arguments)
        return code.lanewise(name, code.result, *code.values)

    type_callable(operation)(lambda _context: lambda kind: _vector_among(kind))
    lower_builtin(operation, Vector)(generate)


for _operation in (*_ARITHMETIC, *_COMPARISONS, min, max):
    _define_binary(_operation)
for _operation, _name in ((abs, "fabs"), (math.sqrt, "sqrt"), (round, "rint")):
    _define_unary(_operation, _name)


@primitive(lambda number, lanes: Vector(types.unliteral(number), lanes.literal_value))
def repeat(code: Code) -> Any:
    """repeat(number, lanes)"""
    return code.vector(0, code.result)


@primitive(lambda lanes: Vector(types.int64, lanes.literal_value))
def lane_numbers(code: Code) -> Any:
    """lane_numbers(lanes): 0, 1, 2, ..."""
    return code.result.llvm(list(range(code.result.lanes)))


def _lanes(kind: Any) -> int:
    return int(kind.lanes if isinstance(kind, Vector) else kind.literal_value)


@primitive(lambda array, at, lanes: Vector(array.dtype, _lanes(lanes)))
def load(code: Code) -> Any:
    """load(array, at, lanes): from a flat offset into a contiguous array, unchecked.

    `lanes` is a constant, or a vector with as many.
    """
    return code.builder.load(code.address(0, code.integer(1), code.result.llvm), align=1)


@primitive(lambda array, at: array.dtype)
def item(code: Code) -> Any:
    """item(array, at): one value, with no test for a negative index."""
    return code.builder.load(code.builder.gep(code.array(0).data, [code.integer(1)]))


@primitive(lambda array, at, vector: types.void)
def store(code: Code) -> None:
    """store(array, at, vector): converted to the array's type, unchecked."""
    kind = Vector(code.kinds[0].dtype, code.kinds[2].lanes)
    value = code.convert(code.values[2], code.kinds[2], kind)
    code.builder.store(value, code.address(0, code.integer(1), kind.llvm), align=1)


@primitive(lambda vector, dtype: Vector(dtype.instance_type, vector.lanes))
def convert(code: Code) -> Any:
    """convert(vector, dtype): a float must fit the integer type, and loses its fraction."""
    return code.convert(code.values[0], code.kinds[0], code.result)


@primitive(lambda mask, yes, no: _vector_among(yes, no))
def where(code: Code) -> Any:
    """where(mask, yes, no)"""
    choices = code.vector(1, code.result), code.vector(2, code.result)
    return code.builder.select(code.values[0], *choices)


@primitive(_vector_among)
def multiply_add(code: Code) -> Any:
    """multiply_add(a, b, c): a * b + c, rounded once or twice as suits the machine."""
    return code.lanewise("fmuladd", code.result, *(code.vector(n, code.result) for n in range(3)))


def _folded(code: Code, operation: Any, period: int) -> Any:
    value, lanes = code.values[0], code.kinds[0].lanes
    while (lanes := lanes // 2) >= period:
        halves = (code.shuffle(value, value, range(at, at + lanes)) for at in (0, lanes))
        value = code.combine(operation, code.kinds[0], *halves)
    return value


def _across_lanes(operation: Any) -> Any:
    @primitive(lambda vector: vector.dtype)
    def fold(code: Code) -> Any:
        """fold(vector): one number from all the lanes."""
        return code.builder.extract_element(_folded(code, operation, 1), _I32(0))

    return fold


def _across_periods(operation: Any) -> Any:
    @primitive(lambda vector, period: vector)
    def fold_every(code: Code) -> Any:
        """fold_every(vector, period): each lane takes in those a whole number of periods away."""
        period = _lanes(code.kinds[1])
        value = _folded(code, operation, period)
        return code.shuffle(value, value, (lane % period for lane in range(code.result.lanes)))

    return fold_every


total, least, greatest = map(_across_lanes, (operator.add, min, max))
total_every, least_every = map(_across_periods, (operator.add, min))


@primitive(lambda vector: Vector(vector.dtype, vector.lanes // 2))
def first_half(code: Code) -> Any:
    return code.shuffle(code.values[0], code.values[0], range(code.result.lanes))


@primitive(lambda mask: types.int64)
def bits(code: Code) -> Any:
    """bits(mask): an integer with bit n set where lane n is true."""
    packed = code.builder.bitcast(code.values[0], ir.IntType(code.kinds[0].lanes))
    return code.builder.zext(packed, _I64)


@primitive(lambda integer: Vector(types.boolean, LANES))
def as_mask(code: Code) -> Any:
    """as_mask(integer): lane n is true where bit n is set."""
    lowest = code.builder.trunc(code.integer(0), ir.IntType(LANES))
    return code.builder.bitcast(lowest, code.result.llvm)


@primitive(lambda integer: types.int64)
def count_bits(code: Code) -> Any:
    return code.builder.ctpop(code.integer(0))


@primitive(lambda integer: types.int64)
def lowest_bit(code: Code) -> Any:
    return code.builder.cttz(code.integer(0), ir.IntType(1)(0))


@primitive(lambda array, at: types.void)
def prefetch(code: Code) -> None:
    """prefetch(array, at): ask for a cache line that will be read soon. Any offset is safe."""
    address = code.address(0, code.integer(1), ir.IntType(8))
    code.call("llvm.prefetch.p0", ir.VoidType(), address, _I32(0), _I32(3), _I32(1))


@primitive(lambda array, at, count: Vector(array.dtype, LANES))
def load_some(code: Code) -> Any:
    """load_some(array, at, count): at most LANES values, and zeros in the lanes past `count`."""
    return code.load_some(code.integer(1), 2, code.result)


def _as_pairs(code: Code, argument: int) -> Any:
    halves = ir.VectorType(ir.IntType(16), 2 * code.result.lanes)
    return code.builder.bitcast(code.vector(argument, code.result), halves)


@primitive(_vector_among)
def pair_dot(code: Code) -> Any:
    """pair_dot(a, b): each int32 lane holds two int16, and becomes a0 * b0 + a1 * b1.

    It is spelled the way that LLVM recognises as one instruction on x86.
    """
    count = 2 * code.result.lanes
    wide = (code.builder.sext(_as_pairs(code, n), ir.VectorType(_I32, count)) for n in (0, 1))
    products = code.builder.mul(*wide)
    return code.builder.add(*(code.shuffle(products, products, range(n, count, 2)) for n in (0, 1)))


@primitive(_vector_among)
def pair_min(code: Code) -> Any:
    """pair_min(a, b): the lesser of each int16, where each int32 lane holds two."""
    lesser = code.combine(min, code.result, _as_pairs(code, 0), _as_pairs(code, 1))
    return code.builder.bitcast(lesser, code.result.llvm)
