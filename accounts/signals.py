from django.dispatch import Signal

user_deletion_started = Signal()  # sent with `instance`, while the user's rows still exist
