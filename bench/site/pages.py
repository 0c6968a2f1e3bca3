"""The timed pages. Placeholders are filled from `SeedManifest.url_parameters`."""

from typing import NamedTuple


class Page(NamedTuple):
    path: str
    role: str = "student"


PLAIN_PAGE = "plain-page"
BASELINES = {"bare-view": Page("/bench/bare/"), PLAIN_PAGE: Page("/bench/plain/")}
SUBMISSIONS_PATH = "/admin/judging/submission/"
PAGES = {
    "problem-list": Page("/problems/"),
    "problem-list-middle": Page("/problems/?page={middle_of_problems}"),
    "problem-list-last": Page("/problems/?page=99999"),
    "problem-list-search": Page("/problems/?keyword={word}"),
    "problem-list-search-vietnamese": Page("/problems/?keyword=duong+ngan+nhat"),
    "problem-list-tag": Page("/problems/?tag={tag}&difficulty=easy"),
    "problem": Page("/problems/{problem}/"),
    "history": Page("/submissions/"),
    "history-middle": Page("/submissions/?page={middle_of_own}"),
    "history-accepted": Page("/submissions/?verdict=AC"),
    "history-of-problem": Page("/submissions/?problem_id={problem}"),
    "submission": Page("/submissions/{submission}/"),
    "ranking": Page("/ranking/"),
    "ranking-middle": Page("/ranking/?page={middle_of_ranking}"),
    "fastest": Page("/problems/{problem}/fastest/"),
    "fastest-middle": Page("/problems/{problem}/fastest/?page={middle_of_solves}"),
    "profile": Page("/users/@{student}/"),
    "api-problems": Page("/api/v1/problems", "api"),
    "api-problems-deep": Page("/api/v1/problems?page={middle_of_problems}", "api"),
    "api-problems-search": Page("/api/v1/problems?keyword=%E8%B7%AF%E5%BE%84", "api"),
    "api-submissions": Page("/api/v1/submissions", "api"),
    "api-submissions-deep": Page("/api/v1/submissions?page={middle_of_own}", "api"),
    "api-submissions-filtered": Page("/api/v1/submissions?language=cpp&status=finished", "api"),
    "api-tags": Page("/api/v1/tags", "api"),
    "admin-problems": Page("/admin/problems/problem/", "admin"),
    "admin-problems-middle": Page("/admin/problems/problem/?p={middle_of_problems}", "admin"),
    "admin-problems-search": Page("/admin/problems/problem/?q={word}&difficulty=easy", "admin"),
    "admin-problems-by-title": Page("/admin/problems/problem/?o=2", "admin"),
    "admin-submissions": Page(SUBMISSIONS_PATH, "admin"),
    "admin-submissions-middle": Page(SUBMISSIONS_PATH + "?before={middle_submission}", "admin"),
    "admin-submissions-accepted": Page(SUBMISSIONS_PATH + "?verdict=AC", "admin"),
    "admin-submissions-none": Page(SUBMISSIONS_PATH + "?verdict=MLE&language=cpp", "admin"),
    "admin-submissions-week": Page(
        SUBMISSIONS_PATH + "?created_at__gte={last_week}&after=0", "admin"
    ),
    "admin-submissions-of-user": Page(SUBMISSIONS_PATH + "?q={student}&verdict=TLE", "admin"),
    "admin-submissions-of-problem": Page(SUBMISSIONS_PATH + "?q={problem}", "admin"),
    "admin-submissions-search": Page(SUBMISSIONS_PATH + "?q={word}", "admin"),
    "admin-submissions-setter": Page(SUBMISSIONS_PATH, "setter"),
    "admin-submissions-counted": Page(SUBMISSIONS_PATH + "?p=1", "admin"),
    "admin-users": Page("/admin/accounts/user/", "admin"),
    "admin-users-middle": Page("/admin/accounts/user/?p={middle_of_problems}", "admin"),
    "admin-users-search": Page("/admin/accounts/user/?q=student17", "admin"),
    "admin-audit": Page("/admin/operations/auditentry/", "admin"),
    "admin-rejudges": Page("/admin/judging/rejudge/", "admin"),
    "admin-llm-calls": Page("/admin/judging/llmcall/", "admin"),
}
