"""Gives the solution access to a language model, and checks its answers."""

from noj_evaluator_sdk import SolutionRunner, llm, register_capability, result
from noj_evaluator_sdk.errors import SystemError

CAPITALS = {"France": "Paris", "Japan": "Tokyo", "Italy": "Rome", "Egypt": "Cairo"}


def ask_llm(question):
    messages = [{"role": "user", "content": str(question)}]
    reply = llm.complete(messages=messages, max_tokens=30, temperature=0)
    return reply["choices"][0]["message"]["content"]


def get_status(country):
    try:
        answer = str(runner.call("capital_of", country))
    except SystemError:
        return "RuntimeError"
    return "Accepted" if CAPITALS[country] in answer and len(answer) <= 200 else "WrongAnswer"


runner = SolutionRunner()
register_capability("ask", ask_llm)
cases = [
    {"case_id": f"country-{number}", "status": get_status(country), "hidden": True}
    for number, country in enumerate(CAPITALS, 1)
]
passed = sum(case["status"] == "Accepted" for case in cases)
result.accept(100 * passed / len(cases), details={"cases": cases})
