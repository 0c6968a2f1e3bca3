from common.admin.object_tabs import ObjectPages

PAPER_PAGES = ObjectPages("admin:objective_paper", context_name="paper")
