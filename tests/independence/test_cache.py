import pickle

from core.independence.cache import Cache


def test_the_least_recently_used_goes_first():
    cache = Cache(10)
    cache.put("a", 1, 4)
    cache.put("b", False, 4)
    cache.put("b", False, 4)
    assert cache.find("ba") == {"a": 1, "b": False}
    cache.put("c", 3, 4)
    assert cache.find("abc") == {"a": 1, "c": 3}


def test_it_travels_to_a_worker_empty():
    cache = Cache(10)
    cache.put("a", 1)
    assert pickle.loads(pickle.dumps(cache)).get("a") is None
