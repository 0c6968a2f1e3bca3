"""Generate homework-sized C++ programs, and obfuscate them as a plagiarist would."""

import random
import re
from collections.abc import Sequence

PREAMBLE = "#include <bits/stdc++.h>\nusing namespace std;\nlong long table[1000];"
MAIN = 'int main() { long long a, b; cin >> a >> b; cout << a + b << "\\n"; }'
VARIABLES = ("alpha", "beta", "gamma", "delta")
IDENTIFIER_PATTERN = re.compile(rf"\b(?:{'|'.join(VARIABLES)}|table|step\d+)\b")


def generate_program(rng: random.Random) -> list[str]:
    """Return the parts of a program of about 60 lines that adds two numbers."""
    return [PREAMBLE, *(_generate_function(number, rng) for number in range(5)), MAIN]


def obfuscate_program(parts: Sequence[str], rng: random.Random) -> str:
    """Rename identifiers, reorder functions, change the layout and add comments."""
    preamble, *functions = parts
    code = "\n// my own\n".join([preamble, *rng.sample(functions, len(functions))])
    code = IDENTIFIER_PATTERN.sub(lambda name: f"my_{name[0][::-1]}", code)
    return code.replace(" {\n", "\n{\n").replace(" = ", "=").replace("    ", "\t")


def _generate_function(number: int, rng: random.Random) -> str:
    body = "".join(f"    {_generate_statement(rng)}\n" for _ in range(9))
    parameters = ", ".join(f"int {name}" for name in VARIABLES)
    return f"int step{number}({parameters}) {{\n{body}    return {_generate_expression(rng)};\n}}"


def _generate_statement(rng: random.Random) -> str:
    name, left, right = rng.choice(VARIABLES), _generate_expression(rng), _generate_expression(rng)
    return rng.choice(
        [
            f"{name} = {left};",
            f"if ({left} < {right}) {name}++;",
            f"for (int i = 0; i < {name}; i++) table[i] += {left};",
            f"while ({name} > {left}) {name} /= 2;",
        ]
    )


def _generate_expression(rng: random.Random) -> str:
    left, right = rng.choice(VARIABLES), rng.choice([*VARIABLES, "1", "2"])
    return rng.choice([left, f"{left} {rng.choice('+-*')} {right}", f"table[{left}]"])
