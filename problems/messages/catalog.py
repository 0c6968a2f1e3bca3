"""Every stored message. Its text may change, but not its code or placeholder names."""

from common.i18n import gettext_noop
from common.messages import Message

HEADING_AND_DETAILS = Message("heading_and_details", "%(heading)s\n%(details)s")

# Notes on a test, and compile errors
IDLE_TIMEOUT = Message(
    "idle_timeout", gettext_noop("The program was idle: it spent its time waiting, not computing.")
)
WORKING_DIRECTORY_FULL = Message(
    "working_directory_full", gettext_noop("The program filled its working directory with files.")
)
SEGMENTATION_FAULT = Message(
    "segmentation_fault",
    gettext_noop("Segmentation fault: check for an index out of range or an invalid pointer."),
)
ARITHMETIC_ERROR = Message(
    "arithmetic_error", gettext_noop("Arithmetic error: check for a division by zero.")
)
ABORTED = Message(
    "aborted", gettext_noop("Aborted: an assertion failed, or an exception was not caught.")
)
ILLEGAL_INSTRUCTION = Message(
    "illegal_instruction",
    gettext_noop("Illegal instruction: check for a function that ends without returning a value."),
)
ALLOCATION_TOO_LARGE = Message(
    "allocation_too_large",
    gettext_noop("The program requested more memory at once than the limit allows."),
)
KILLED_BY_SIGNAL = Message("killed_by_signal", gettext_noop("The program was killed by a signal."))
NONZERO_EXIT_CODE = Message(
    "nonzero_exit_code",
    gettext_noop("Check for an uncaught exception, or a main function that does not return 0."),
)
PROGRAM_TOO_LARGE = Message(
    "program_too_large",
    gettext_noop(
        "The compiled program is too large: the limit is 128 MB. A global array with a nonzero "
        "initializer, or whose elements have nonzero default member initializers, is stored in "
        "the program in full. Remove the initializers, and assign the values at run time."
    ),
)
COMPILER_TIMEOUT = Message("compiler_timeout", gettext_noop("Compilation took too long."))
COMPILER_OUT_OF_MEMORY = Message(
    "compiler_out_of_memory", gettext_noop("Compilation used too much memory.")
)
OUTPUT_FILE_EMPTY = Message(
    "output_file_empty", gettext_noop("The program wrote nothing to %(name)s.")
)
OUTPUT_MALFORMED = Message(
    "output_malformed", gettext_noop("The output is not in the required format.")
)
LANGUAGE_UNSUPPORTED = Message(
    "language_unsupported", gettext_noop("This problem accepts only %(name)s.")
)
OUTPUT_NOT_IN_ZIP = Message("output_not_in_zip", gettext_noop("The zip has no %(name)s."))

# Notes on a bundle's result
IMAGE_UNAVAILABLE = Message(
    "image_unavailable",
    gettext_noop(
        "This problem needs the Docker image %(image)s, which the judge does not have. An admin "
        "must build or pull it, and judge with NOJ_SANDBOX=docker: bubblewrap supports only "
        "the two standard Python images."
    ),
)
LLM_UNAVAILABLE = Message("llm_unavailable", gettext_noop("The language model could not be used."))
EXCEPTION_RAISED = Message("exception_raised", gettext_noop("%(error)s was raised."))
EXCEPTION_ON_IMPORT = Message(
    "exception_on_import", gettext_noop("%(error)s was raised during import.")
)
EXCEPTION_AT_LINE = Message(
    "exception_at_line", gettext_noop("%(error)s was raised at line %(line)s of %(file)s.")
)
EXCEPTION_AT_LINE_ON_IMPORT = Message(
    "exception_at_line_on_import",
    gettext_noop("%(error)s was raised at line %(line)s of %(file)s, during import."),
)
CALL_TIMEOUT = Message("call_timeout", gettext_noop("A call exceeded its time limit."))
TOTAL_CALL_TIMEOUT = Message(
    "total_call_timeout", gettext_noop("The calls exceeded the total time limit.")
)
SOLUTION_DIRECTORIES_FULL = Message(
    "solution_directories_full",
    gettext_noop("Your solution filled its writable directories with files."),
)
RETURN_VALUE_REJECTED = Message(
    "return_value_rejected",
    gettext_noop("A call returned a value that cannot be sent, such as a set or one over 16 MB."),
)
SOLUTION_PROCESS_EXITED = Message(
    "solution_process_exited", gettext_noop("Your solution crashed or exited during a call.")
)
FUNCTION_NOT_FOUND = Message(
    "function_not_found", gettext_noop("Your solution has no function named %(name)s.")
)
NO_VISIBLE_CASES = Message(
    "no_visible_cases",
    gettext_noop(
        "The script reported no visible case: the problem has none, or the run ended early."
    ),
)
PACKAGE_MISSING = Message("package_missing", gettext_noop("The problem has no judging package."))
LLM_NOT_CONFIGURED = Message(
    "llm_not_configured",
    gettext_noop("This problem needs a language model, but none is configured."),
)

# Remote judging
REMOTE_JUDGING = Message("remote_judging", gettext_noop("Another site is judging this submission."))
REMOTE_BUSY = Message(
    "remote_busy",
    gettext_noop("The site that judges this problem is busy. Your submission is queued."),
)
REMOTE_UNREACHABLE = Message(
    "remote_unreachable",
    gettext_noop(
        "The site that judges this problem cannot be reached. Your submission is saved, and will "
        "be judged when the site is available."
    ),
)

# Hacks
HACKED = Message(
    "hacked",
    gettext_noop("Hacked: the solution passes the tests, but fails on another user's input."),
)
HACK_PROBLEM_TYPE_UNSUPPORTED = Message(
    "hack_problem_type_unsupported",
    gettext_noop("Only a problem whose solutions are programs run on tests can be hacked."),
)
HACK_PROGRAMS_MISSING = Message(
    "hack_programs_missing",
    gettext_noop("Hacks need a validator and a model solution, and this problem lacks one."),
)
HACK_SUBTASK_MISSING = Message(
    "hack_subtask_missing",
    gettext_noop("This problem has no subtask to which a new test can be added."),
)
HACK_INTERACTOR_READS_ANSWERS = Message(
    "hack_interactor_reads_answers",
    gettext_noop("This problem's interactor reads answer files, which a hack cannot supply."),
)
HACK_VERIFICATION_FAILED = Message(
    "hack_verification_failed",
    gettext_noop("This problem's validator or model solution fails on its own tests."),
)
GENERATOR_TIME_LIMIT_EXCEEDED = Message(
    "generator_time_limit_exceeded", gettext_noop("Time limit exceeded")
)
GENERATOR_MEMORY_LIMIT_EXCEEDED = Message(
    "generator_memory_limit_exceeded", gettext_noop("Memory limit exceeded")
)
GENERATOR_OUTPUT_LIMIT_EXCEEDED = Message(
    "generator_output_limit_exceeded", gettext_noop("Output limit exceeded")
)
GENERATOR_RUNTIME_ERROR = Message("generator_runtime_error", gettext_noop("Runtime error"))
GENERATOR_COMPILE_ERROR = Message("generator_compile_error", gettext_noop("Compile error"))

# A problem's history
VERSION_CREATED = Message("version_created", gettext_noop("Created"))
VERSION_CHANGED = Message("version_changed", gettext_noop("Changed %(names)s"))
VERSION_RESTORED = Message("version_restored", gettext_noop("Restored version %(number)s"))
TESTS_UPLOADED = Message("tests_uploaded", gettext_noop("Uploaded %(count)s tests"))
BUNDLE_UPLOADED = Message("bundle_uploaded", gettext_noop("Uploaded a bundle"))

# A paper's history
QUESTION_ADDED = Message("question_added", gettext_noop("Added question %(number)s."))
QUESTION_CHANGED = Message(
    "question_changed", gettext_noop("Changed question %(number)s: %(differences)s.")
)
QUESTION_DELETED = Message("question_deleted", gettext_noop("Deleted “%(prompt)s”."))
QUESTIONS_REORDERED = Message("questions_reordered", gettext_noop("Reordered the questions."))
QUESTIONS_ADDED = Message("questions_added", gettext_noop("Added %(count)s questions."))
ONE_QUESTION_ADDED = Message("one_question_added", gettext_noop("Added 1 question."))
QUESTIONS_IMPORTED = Message(
    "questions_imported", gettext_noop("Imported %(count)s questions (%(new)s new).")
)
ONE_QUESTION_IMPORTED = Message(
    "one_question_imported", gettext_noop("Imported 1 question (%(new)s new).")
)
OVERRIDE_REMOVED = Message(
    "override_removed", gettext_noop("Removed the override of question %(number)s for %(student)s.")
)
OVERRIDE_SET = Message(
    "override_set",
    gettext_noop("Graded question %(number)s for %(student)s as %(percent)s%%: %(comment)s"),
)
REGRADED = Message("regraded", gettext_noop("Regraded, changing %(count)s scores. %(notes)s."))
REGRADED_ONE_SCORE = Message(
    "regraded_one_score", gettext_noop("Regraded, changing 1 score. %(notes)s.")
)
PAPER_SETTINGS_CHANGED = Message(
    "paper_settings_changed", gettext_noop("Changed the settings: %(names)s.")
)

MESSAGES_BY_CODE = {
    value.code: value for value in list(globals().values()) if isinstance(value, Message)
}


def append_details(heading: str, details: str) -> str:
    """Put `details`, such as a compiler's log, on the lines after `heading`."""
    if not (details := details.rstrip()):
        return heading
    return HEADING_AND_DETAILS.with_parameters(heading=heading, details=details)
