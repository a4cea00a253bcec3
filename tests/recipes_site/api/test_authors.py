def test_authors_are_ranked_hidden_and_watched(api, curry_case, curry):
    ranked = api("GET /authors")["items"]
    assert [(each["author"], each["proposed"]) for each in ranked] == [("u2", 1), ("u3", 1)]

    api("PUT /recipes/r1", {"title": "Soup", "author": "u1"}, source="blog")
    api("POST /authors/decisions", {"action": "watch", "author": "u1"}, status=201)
    hiding = api("POST /authors/decisions", {"action": "hide", "author": "u1"}, status=201)
    assert {recipe["id"] for recipe in hiding["recipes"]} == {"c1", "m1"}
    record = api("POST /checks", curry | {"author": "u1"})["author"]
    assert (record["recipes"], record["hidden"], record["watched"]) == (2, 2, True)
    assert api("GET /authors", author="u1")["items"] == [record | {"recipes": 3}]
    everywhere = {"action": "hide", "author": "u1", "source": None}
    assert len(api("POST /authors/decisions", everywhere, status=201)["recipes"]) == 1
    assert api("POST /checks", curry)["author"] is None
    api("POST /authors/decisions", {"action": "hide", "author": "nobody"}, status=409)
