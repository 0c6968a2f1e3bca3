DATETIME_FORMAT = SHORT_DATETIME_FORMAT = "Y-m-d H:i T"  # includes the time zone
