"""Behind PgBouncer in transaction mode, where each transaction may get another session."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.db import connection

from recipes_site import bootstrap
from recipes_site.cli import main
from tests.support.moderation import DEMO
from tests.support.programs import free_port, is_listening, require_program, running

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="for PostgreSQL")


@pytest.fixture
def pooled(postgres, postgres_url, switch_database):
    """It forgets a session's state after each transaction, so that relying on any fails at once."""
    port, settings = free_port(), Path(postgres.folder, "pgbouncer.ini")
    settings.write_text(f"""
[databases]
* = host=127.0.0.1 port={postgres.port} user=niban password={postgres.password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 2
server_reset_query_always = 1
""")
    command = [require_program("pgbouncer", also_in=["/usr/sbin"]), settings]
    log = Path(postgres.folder, "pgbouncer.log")
    with running(command, log=log, ready=lambda: is_listening(port), user=postgres.user):
        switch_database(url := postgres_url.replace(f":{postgres.port}/", f":{port}/"))
        yield url


def test_several_processes_start_at_once_and_the_site_works(pooled, niban, tmp_path, capsys):
    def start(_):
        bootstrap.migrate()
        connection.close()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(start, range(3), timeout=120))
    assert main(["import", str(DEMO[0])]) == 0
    niban.env["DATABASE_URL"] = pooled
    niban("recluster")
    for command in (["search", "chicken"], ["export", "--cases"], ["backup", str(tmp_path / "b")]):
        assert main(command) == 0
    assert '"keeper"' in capsys.readouterr().out
