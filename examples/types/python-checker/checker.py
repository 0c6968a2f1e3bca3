from dmoj.result import CheckerResult


def check(process_output, judge_output, judge_input, point_value, share_for_more_coins, **others):
    coins = process_output.split()
    if not set(coins) <= {b"1", b"3", b"4"} or sum(map(int, coins)) != int(judge_input):
        return CheckerResult(False, 0, "These coins do not pay the amount.")
    if len(coins) > len(judge_output.split()):
        return CheckerResult(True, point_value * share_for_more_coins, "Fewer coins would do.")
    return True
