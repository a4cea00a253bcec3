from clustering.dispatching import Helper, Kernel


def test_a_helper_is_compiled_once_whatever_constants_it_is_given():
    double = Helper(lambda value: 2 * value)
    assert Kernel(lambda value: double(1) + double(2) + double(value))(10) == 26
    assert len(double.signatures) == 1


def test_a_kernel_that_another_has_called_can_still_be_called_from_python():
    double = Kernel(lambda value: 2 * value)
    assert Kernel(lambda value: double(value) + 1)(10) == 21
    assert double(10) == 20
