"""Estimates the highest score that an evaluator can report, from its source alone.

The analysis ignores scopes and control flow: a name can have any value that is assigned to it.
An expression that it cannot evaluate stands for the number of tests, so `10 * passed / total`
has the bound 10, whereas `10 * passed` has no finite bound.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

MAX_STEPS = 20_000
RESULT_METHODS = ("accept", "wrong_answer")
ROUNDING_FUNCTIONS = ("int", "round", "float", "floor", "ceil")
EvaluationStack = frozenset[ast.AST]  # the assigned expressions that are being evaluated


class Bound(NamedTuple):
    """The upper bound `coefficient * test_count ** degree`."""

    coefficient: float
    degree: int = 0


UNKNOWN = Bound(1, 1)


def estimate_score_bound(source: bytes) -> Bound | None:
    """Return hundredths of a point, or None if no score is found or it is a single literal."""
    try:
        tree = ast.parse(source)
        sinks = list(_find_score_expressions(tree))
        if not sinks or (len(sinks) == 1 and isinstance(sinks[0][0], ast.Constant)):
            return None
        analyzer = _BoundAnalyzer(tree)
        return _get_max(
            _multiply_bounds(analyzer.evaluate(node, frozenset()), Bound(factor))
            for node, factor in sinks
        )
    except (SyntaxError, ValueError, ArithmeticError, RecursionError, MemoryError):
        return None


def _find_score_expressions(tree: ast.AST) -> Iterator[tuple[ast.expr, int]]:
    """Yield each reported score, with the factor that converts it to hundredths."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and _get_function_name(node) in RESULT_METHODS:
            keywords = [keyword.value for keyword in node.keywords if keyword.arg == "score"]
            default = ast.Constant(100 if _get_function_name(node) == "accept" else 0)
            yield [*node.args, *keywords, default][0], 100
        elif {"score", "details"} <= (fields := _get_fields(node)).keys():
            yield fields["score"], 1
        elif isinstance(node, ast.Call) and _get_function_name(node) in ("dump", "dumps"):
            yield from (
                (item["score"], 1) for item in map(_get_fields, node.args) if "score" in item
            )


def _get_fields(node: ast.AST) -> dict[object, ast.expr]:
    if isinstance(node, ast.Dict):
        items = zip(node.keys, node.values, strict=True)
        return {key.value: value for key, value in items if isinstance(key, ast.Constant)}
    if isinstance(node, ast.Call) and _get_function_name(node) == "dict":
        return {keyword.arg: keyword.value for keyword in node.keywords}
    return {}


def _get_function_name(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def _multiply_bounds(left: Bound, right: Bound) -> Bound:
    return Bound(left.coefficient * right.coefficient, left.degree + right.degree)


def _get_degree(bounds: list[Bound]) -> int:
    return max((bound.degree for bound in bounds if bound.coefficient), key=abs, default=0)


def _get_max(bounds: Iterable[Bound]) -> Bound:
    candidates = list(bounds) or [UNKNOWN]
    return Bound(max(bound.coefficient for bound in candidates), _get_degree(candidates))


def _add_bounds(left: Bound, right: Bound) -> Bound:
    if left == right == UNKNOWN:  # counts of separate tests, such as the visible and the hidden
        return UNKNOWN
    return Bound(left.coefficient + right.coefficient, _get_degree([left, right]))


def _divide_bounds(left: Bound, right: Bound) -> Bound:
    if right.degree and right != UNKNOWN:
        return left._replace(degree=1)  # an upper bound of the divisor does not bound the quotient
    return _multiply_bounds(left, Bound(1 / right.coefficient, -right.degree))


def _accumulate_bound(term: Bound) -> Bound:
    return term._replace(degree=min(term.degree + 1, 1))


class _BoundAnalyzer:
    def __init__(self, tree: ast.AST) -> None:
        self._step_count = 0
        # The key of a function's return values is its name followed by "()".
        self._values: dict[str, list[ast.expr]] = defaultdict(list)
        self._updates: dict[str, list[tuple[ast.AugAssign, bool]]] = defaultdict(list)
        self._functions = {
            node.name: node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)
        }
        self._index_assignments(tree, function_name="", is_repeated=False)

    def _index_assignments(self, node: ast.AST, function_name: str, is_repeated: bool) -> None:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    self._bind_target(target, value)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                self._bind_target(target, value)
            case ast.AugAssign(target):
                self._updates[ast.unparse(target)].append((node, is_repeated))
            case ast.Return(ast.expr() as value):
                self._values[f"{function_name}()"].append(value)
            case ast.Call(ast.Name(name)) if name in self._functions:
                self._bind_arguments(self._functions[name].args, node)
            case ast.FunctionDef(name):
                function_name = name
                is_repeated = any(isinstance(item, ast.Global | ast.Nonlocal) for item in node.body)
        is_repeated |= isinstance(node, ast.For | ast.While)
        for child in ast.iter_child_nodes(node):
            self._index_assignments(child, function_name, is_repeated)

    def _bind_target(self, target: ast.expr, value: ast.expr) -> None:
        if not isinstance(target, ast.Tuple):
            self._values[ast.unparse(target)].append(value)
            return
        for index, element in enumerate(target.elts):
            self._bind_target(element, ast.Subscript(value, ast.Constant(index), ast.Load()))

    def _bind_arguments(self, parameters: ast.arguments, call: ast.Call) -> None:
        names = [parameter.arg for parameter in parameters.args]
        arguments = dict(zip(reversed(names), reversed(parameters.defaults), strict=False))
        arguments |= zip(names, call.args, strict=False)
        arguments |= {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
        for name, value in arguments.items():
            self._values[name].append(value)

    def evaluate(self, node: ast.expr, stack: EvaluationStack) -> Bound:
        self._step_count += 1
        if self._step_count > MAX_STEPS:
            raise RecursionError(f"The analysis exceeded {MAX_STEPS} steps.")
        match node:
            case ast.Constant(int() | float() as number):
                return Bound(float(number))
            case ast.Compare() | ast.UnaryOp(ast.Not()):
                return Bound(1)
            case ast.IfExp(_, body, alternative):
                return _get_max(self.evaluate(branch, stack) for branch in (body, alternative))
            case ast.BoolOp(_, operands):
                return _get_max(self.evaluate(operand, stack) for operand in operands)
            case ast.BinOp(left, operator, right):
                return self._apply_operator(
                    operator, self.evaluate(left, stack), self.evaluate(right, stack)
                )
            case ast.Call():
                return self._evaluate_call(node, stack)
            case ast.Subscript(value, ast.Constant(key)) if items := self._find_items(value, key):
                return self._evaluate_any(items + self._values[ast.unparse(node)], stack)
        return self._evaluate_variable(ast.unparse(node), stack)

    def _evaluate_any(self, values: list[ast.expr], stack: EvaluationStack) -> Bound:
        return _get_max(
            self.evaluate(value, stack | {value}) for value in values if value not in stack
        )

    def _evaluate_variable(self, name: str, stack: EvaluationStack) -> Bound:
        # An argument with the name of its parameter adds no value of its own.
        values = [value for value in self._values[name] if getattr(value, "id", None) != name]
        bound = self._evaluate_any(values, stack)
        for update, is_repeated in self._updates[name]:
            if update not in stack:
                operand = self.evaluate(update.value, stack | {update})
                operand = _accumulate_bound(operand) if is_repeated else operand
                bound = _get_max([bound, self._apply_operator(update.op, bound, operand)])
        return bound

    def _find_items(self, container: ast.expr, key: object) -> list[ast.expr]:
        """Return the items at `key` in the tuple and dict literals that `container` may be."""
        candidates = [container, *self._values[ast.unparse(container)]]
        for call in [item for item in candidates if isinstance(item, ast.Call)]:
            candidates += self._values[f"{_get_function_name(call)}()"]
        mappings = (
            dict(enumerate(item.elts)) if isinstance(item, ast.Tuple) else _get_fields(item)
            for item in candidates
        )
        return [value for mapping in mappings for index, value in mapping.items() if index == key]

    def _evaluate_call(self, call: ast.Call, stack: EvaluationStack) -> Bound:
        match _get_function_name(call), call.args:
            case name, [value, *_] if name in ROUNDING_FUNCTIONS:
                return self.evaluate(value, stack)
            case "all" | "any" | "bool" | "isclose", _:
                return Bound(1)
            case "sum", [ast.GeneratorExp(element) | ast.ListComp(element)]:
                return _accumulate_bound(self.evaluate(element, stack))
            case "max", [_, _, *_]:
                return _get_max(self.evaluate(value, stack) for value in call.args)
            case "min", [_, _, *_]:
                bounds = (self.evaluate(value, stack) for value in call.args)
                # The highest finite bound, since a ratio that needs a cap can exceed 1.
                return max(bounds, key=lambda bound: (bound.degree == 0, bound.coefficient))
        return self._evaluate_variable(f"{_get_function_name(call)}()", stack)

    def _apply_operator(self, operator: ast.operator, left: Bound, right: Bound) -> Bound:
        match operator:
            case ast.Add():
                return _add_bounds(left, right)
            case ast.Sub():
                return left
            case ast.Mult():
                return _multiply_bounds(left, right)
            case ast.Div() | ast.FloorDiv() if right.coefficient:
                return _divide_bounds(left, right)
        return UNKNOWN
