import subprocess
import sys

# In a process of its own, where no other test has loaded a kernel.
VISIT = """
import os, traceback
from numba.core.dispatcher import Dispatcher
from recipes_site.wsgi import application

def refuse(kernel, types):
    traceback.print_stack(limit=4)
    os._exit(1)

Dispatcher.compile = refuse

from django.conf import settings
from django.test import Client
from recipes_site.accounts.models import User
from recipes_site.recipes.readers import read
from recipes_site.recipes.services import recipes_save
from recipes_site.runs.services import run_start
from tests.support.runs import execute_waiting_shards

for path in settings.PACKAGE_DIR.glob("demo/*.jsonl"):
    for batch in read(path):
        recipes_save(records=batch.records)
run_start()
execute_waiting_shards()
client = Client(headers={"host": "localhost"})
client.force_login(User.objects.create(role="admin"), settings.AUTHENTICATION_BACKENDS[-1])
pages = "/search/?q=onion /search/?q=なす&view=topics /recipes/1/ /compare/?r=1&r=2"
answers = [client.get(url) for url in [*pages.split(), "/moderation/cases/1/"]]
draft = batch.records[0]
lines = {name: "\\n".join(getattr(draft, name)) for name in ("ingredients", "directions")}
answers.append(client.post("/check/", {"title": draft.title, **lines}))
print({answer.status_code for answer in answers})
"""


def test_a_site_that_started_empty_has_nothing_left_to_compile(niban, pytestconfig):
    command, root = [sys.executable, "-c", VISIT], pytestconfig.rootpath
    done = subprocess.run(command, env=niban.env, cwd=root, capture_output=True, text=True)
    assert done.stdout == "{200}\n", done.stderr
