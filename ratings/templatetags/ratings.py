"""The `is_rated` filter for ratings/activity_tab.html, which every page of a contest includes."""

from django import template

from ratings.selectors.contests import is_rated

register = template.Library()
register.filter(is_rated)
