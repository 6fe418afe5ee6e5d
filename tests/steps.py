"""Steps as a front end takes them: the work in `study`, and then its wording in `views`."""

from labeltui.study.calling.endpoints import try_model
from labeltui.study.certifying.testing import run_due_tests
from labeltui.study.loading.finding import find_files
from labeltui.study.loading.opening import open_found
from labeltui.study.reviewing.copies import merge_copy
from labeltui.views.contracts import contract_views
from labeltui.views.imports import greeting, merge_words
from labeltui.views.runs import connection_words


def opened(sources, reviewer):
    result = open_found(find_files(sources), reviewer)
    return result.loaded.path, greeting(result)


def merged(study, path):
    return merge_words(merge_copy(study, path))


def contracts_now(study, *policy):
    run_due_tests(study, *policy)
    return contract_views(study)


def after_tests(read):
    def step(study, *arguments, **options):
        run_due_tests(study)
        return read(study, *arguments, **options)

    return step


def tried(llm):
    return connection_words(llm, try_model(llm))
