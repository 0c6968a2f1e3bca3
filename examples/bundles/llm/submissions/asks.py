from noj_solution_sdk import call_capability


def capital_of(country):
    return call_capability("ask", f"What is the capital of {country}?")
