"""Filters that show a user's name to a viewer, as in `{{ post.author|visible_name:user }}`."""

from django import template

from accounts.selectors.visible_names import get_community_name, get_visible_name

register = template.Library()
register.filter("visible_name", get_visible_name)
register.filter("community_name", get_community_name)
