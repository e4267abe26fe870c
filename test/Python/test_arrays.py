import copy

import numpy as np
import pytest

import kernelc


@pytest.mark.parametrize("values", [np.float32(3), np.arange(6, dtype=np.int8).reshape(2, 3).T, np.zeros((0, 2)),
                                    np.array([True, False]), np.array([1, 2], ">u2"), np.ones(3, np.float16)])
def test_there_and_back(device, values):
    back = kernelc.array(values, device=device).numpy()
    assert back.shape == values.shape and back.dtype == values.dtype.newbyteorder("=") and (back == values).all()


def test_it_stays_on_the_device(scale, device):
    host = np.ones(4, np.float32)
    first, second = kernelc.array(host, device=device), kernelc.zeros(4, device=device)
    for _ in range(5):
        scale.launch(1, gain=2, source=first, target=second)
        first, second = second, first
    assert first.numpy().tolist() == [32] * 4 and host.tolist() == [1] * 4
    if isinstance(device, kernelc.Interpreter):
        assert device.counters["launches"] == 5


def test_writing_and_reading_into(device):
    data, out = kernelc.zeros((2, 2), np.int32, device=device), np.zeros((2, 2), np.int32).T
    data.write(np.array([[1, 2], [3, 4]], np.int32))
    assert data.numpy(out) is out and out.tolist() == [[1, 2], [3, 4]]
    with pytest.raises(TypeError, match="int32.*float64"):
        data.write(np.zeros((2, 2)))
    with pytest.raises(ValueError, match="shape"):
        data.numpy(out[0])
    with pytest.raises(TypeError, match="object"):
        kernelc.array([None])


def test_parts_share_its_memory(scale, device):
    data = kernelc.array(np.arange(15).reshape(5, 3), np.float32, device=device)
    scale.launch(1, gain=-1, source=data[-1], target=data[1:3][1])
    assert data[2].numpy().tolist() == [-12, -13, -14] and data[3][0].numpy() == 9
    with pytest.raises(IndexError):
        data[5]
    with pytest.raises(ValueError, match="step"):
        data[::2]


def test_in_place(scale, device):
    data = kernelc.array([1, 2, 3], np.float32, device=device)
    scale.launch(1, gain=2, source=data, target=data)
    assert data.numpy().tolist() == [2, 4, 6]


def test_a_tuned_form_does_not_run_in_place(glsl):
    # Its invocations would each read all that they need before they write.
    chain = glsl("layout(binding = 0) readonly buffer A { int a[]; }; layout(binding = 1) buffer B { int b[]; };",
                 "b[i] = a[i] + 1; b[i] += a[i];", choose="coarsen=4")
    data = kernelc.array(np.zeros(4096, np.int32))
    chain.launch(1024, a=data, b=data)
    assert (data.numpy() == 2).all()


def test_counts_from_the_device(glsl, scale, device):
    plan = glsl("layout(binding = 0) buffer Counts { uint counts[]; };", "if (i < 3) counts[i] = i == 0 ? 2 : 1;")
    counts = kernelc.zeros(3, np.uint32, device=device)
    data = kernelc.array(np.ones(12, np.float32), device=device)
    plan.launch(1, counts=counts)
    scale.launch(counts, gain=3, source=data, target=data)
    assert data.numpy().tolist() == [3] * 8 + [1] * 4


def test_counts_from_the_device_are_held_to_a_precondition():
    program = kernelc.compile(language="clsl", source="""
        (define-shader k (:compute) (&uniform (data (:array :uint) :storage :read-write))
          (assume (<= (x (num-workgroups)) (length data)))
          (setf (aref data (x (workgroup-id))) (x (num-workgroups))))""")
    data = kernelc.zeros(2, np.uint32)
    program.kernels["k"].launch(kernelc.array([2, 1, 1], np.uint32), data=data)
    assert data.numpy().tolist() == [2, 2]
    with pytest.raises(kernelc.DeviceError, match="may assume"):
        program.kernels["k"].launch(kernelc.array([3, 1, 1], np.uint32), data=data)


def test_a_copy_has_its_own_memory():
    data = kernelc.zeros(1, device=0)
    other = copy.copy(data)
    other.write(np.ones(1, np.float32))
    assert data.numpy()[0] == 0 and other.device is data.device is kernelc.zeros(1, device=0).device
