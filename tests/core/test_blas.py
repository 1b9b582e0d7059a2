from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_info, threadpool_limits

from clustviz.core.blas import _controller, factorising, one_thread


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_only_small_matrices_get_one_thread_and_the_users_limit_comes_back():
    _controller.cache_clear()  # other tests may have loaded SciPy's own BLAS since
    with threadpool_limits(2, "blas"):
        with factorising(50):
            assert blas_threads() == {1}
        with factorising(5000):
            assert blas_threads() == {2}
        assert blas_threads() == {2}


def test_the_limit_is_lifted_when_two_threads_overlap():
    _controller.cache_clear()
    before, first, second = blas_threads(), one_thread(), one_thread()
    with ThreadPoolExecutor(1) as other:
        first.__enter__()
        other.submit(second.__enter__).result()
        first.__exit__(None, None, None)
        other.submit(second.__exit__, None, None, None).result()
    assert blas_threads() == before
