import pytest

from recipes_site.api.models import Token
from recipes_site.api.tokens import token_for
from recipes_site.webhooks.models import Webhook
from tests.support.browser import PHONE, assert_accessible


@pytest.mark.parametrize("path", ["tokens/", "tokens/1/revoke/", "webhooks/", "webhooks/1/"])
def test_only_an_admin_sets_tokens_and_targets(moderator_client, receiver, path):
    assert moderator_client.post(f"/api/{path}", {"url": receiver.url}).status_code == 403
    assert not Webhook.objects.exists()


def test_a_webhook_is_added_paused_and_removed(admin_client, receiver):
    assert admin_client.post("/api/webhooks/", {"url": "hook"}).context["form"].errors["url"]
    answer = admin_client.post("/api/webhooks/", {"url": receiver.url}, follow=True)
    webhook = Webhook.objects.get()
    assert webhook.secret in answer.text
    assert "no-store" in answer["Cache-Control"]
    assert webhook.secret not in admin_client.get("/api/webhooks/").text
    for action, paused in [("pause", [True]), ("resume", [False]), ("delete", [])]:
        admin_client.post(f"/api/webhooks/{webhook.pk}/", {"action": action})
        assert [each.paused for each in Webhook.objects.all()] == paused


def test_an_admin_makes_a_token_and_reads_the_reference(open_page, admin_user, live_server):
    page, requested = open_page(admin_user, viewport=PHONE, locale="ja"), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto("/api/tokens/")
    page.get_by_label("名前", exact=True).fill("本番サイト")
    page.get_by_label("check:").check()
    page.get_by_role("button", name="トークンを作成").dblclick()
    secret = page.locator(".secret code").inner_text()
    assert token_for(secret).scopes == ["check"]
    assert_accessible(page)
    page.reload()
    assert secret not in page.content()
    assert Token.objects.count() == 1

    page.get_by_role("button", name="無効にする").click()
    page.get_by_text("無効", exact=True).wait_for()
    assert token_for(secret) is None
    assert secret not in page.content()

    page.get_by_role("link", name="リファレンス").click()
    assert "下書き" in page.locator("#check_draft").inner_text()
    links = page.eval_on_selector_all("main a[href^='#']", "links => links.map(a => a.hash)")
    anchors = page.eval_on_selector_all("[id]", "nodes => nodes.map(node => '#' + node.id)")
    assert set(links) <= set(anchors)
    assert all(url.startswith(live_server.url) for url in requested)


def test_a_token_that_no_longer_works_is_shown_as_revoked(admin_client, api, moderator):
    assert "Revoked" not in admin_client.get("/api/tokens/").text
    type(moderator).objects.filter(pk=moderator.pk).update(is_active=False)
    assert "Revoked" in admin_client.get("/api/tokens/").text
