DATE_FORMAT = SHORT_DATE_FORMAT = "d/m/Y"
DATETIME_FORMAT = SHORT_DATETIME_FORMAT = "H:i d/m/Y T"
# Django has no input formats for Vietnamese, and would parse 03/04 as March 4.
DATE_INPUT_FORMATS = ["%d/%m/%Y"]
DATETIME_INPUT_FORMATS = ["%d/%m/%Y %H:%M:%S", "%d/%m/%Y %H:%M"]
FIRST_DAY_OF_WEEK = 1
# A decimal point, as in program output. Templates also render numbers for scripts and charts.
DECIMAL_SEPARATOR = "."
THOUSAND_SEPARATOR = " "
