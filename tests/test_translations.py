import re

import polib
import pytest

from tests.support.programs import require_program
from tools import messages


def entries(catalogue):
    return {(e.msgctxt, e.msgid): e.msgstr or e.msgstr_plural.get(0) for e in catalogue}


def placeholders(text):
    return set(re.findall(r"%\((\w+)\)", text))


@pytest.mark.parametrize("app", messages.PACKAGES)
def test_every_message_is_translated_and_compiled(app):
    require_program("xgettext")
    wanted = messages.extract(messages.source_files(app))
    path = messages.catalogue_path(app)
    written = entries(polib.pofile(path).translated_entries()) if path.exists() else {}
    compiled = entries(polib.mofile(str(path.with_suffix(".mo")))) if path.exists() else {}

    assert written.keys() == entries(wanted).keys(), f"run: make messages APP={app}"
    assert compiled == written, f"run: make messages APP={app}"
    for entry in wanted:
        used = placeholders(written[entry.msgctxt, entry.msgid])
        assert used <= placeholders(entry.msgid + entry.msgid_plural), entry.msgid
