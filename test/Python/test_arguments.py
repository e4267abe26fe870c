import array
import warnings

import numpy as np
import pytest

import kernelc


class Tensor:
    """Converts as a tensor of PyTorch does."""

    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        return self.values


def floats(*shape):
    return np.arange(np.prod(shape), dtype=np.float32).reshape(shape)


@pytest.mark.parametrize("view", [lambda a: a, lambda a: a.T, lambda a: a[::-1, ::2], lambda a: a.astype(">f4")])
def test_any_strides_travel_in_c_order(scale, device, view):
    source, target = view(floats(4, 6)), np.zeros(view(floats(4, 6)).size, np.float32)
    scale.on(device).launch(6, gain=2, source=source, target=target)
    assert target.tolist() == (2 * source).ravel().tolist()
    written = view(np.zeros((4, 6), np.float32))
    scale.on(device).launch(6, gain=1, source=target, target=written)
    assert written.tolist() == (2 * source).tolist()


def test_what_converts_to_an_array(scale):
    tensor, buffer = Tensor(np.zeros((2, 2), np.float32).T), array.array("f", [0] * 4)
    scale.launch(1, gain=np.float32(2), source=[1, 2.5, 3, 4], target=tensor)
    assert tensor.values.tolist() == [[2, 5], [6, 8]]
    scale.launch((np.int64(1), 1), gain=-1.0, source=tensor, target=buffer)
    assert buffer.tolist() == [-2, -5, -6, -8]


def test_empty_arrays_and_launches(scale, device):
    target = np.ones(4, np.float32)
    scale.on(device).launch(0, gain=2, source=floats(4), target=target)
    scale.on(device).launch(1, gain=2, source=floats(0), target=floats(0))
    assert target.tolist() == [1] * 4


@pytest.mark.parametrize("changes, error, words", [
    ({"source": np.zeros(4)}, TypeError, "float32.*float64"),
    ({"source": np.zeros(4, np.int32)}, TypeError, "float32.*int32"),
    ({"source": None}, TypeError, "NoneType"),
    ({"source": ["a"]}, TypeError, "float32"),
    ({"target": [0.0] * 4}, TypeError, "copied back into list"),
    ({"target": np.broadcast_to(np.float32(0), 4)}, ValueError, "read-only"),
    ({"gain": "2"}, TypeError, "float32.*str"),
    ({"gain": 1e60}, ValueError, "does not fit"),
    ({"gian": 2}, TypeError, "no parameter 'gian'; it has .*gain"),
    ({"GAIN": 2}, TypeError, "twice"),
])
def test_wrong_arguments(scale, changes, error, words):
    with pytest.raises(error, match=words):
        scale.launch(1, **{"gain": 2, "source": floats(4), "target": floats(4)} | changes)


def test_wrong_launches(scale):
    with pytest.raises(TypeError, match="float32.*float64"):
        scale.launch(1, gain=2, source=kernelc.array(np.zeros(4)), target=floats(4))
    with pytest.raises(TypeError, match="missing 'source'"):
        scale.launch(1, gain=2, target=floats(4))
    for groups, error in ((1.5, TypeError), (-1, ValueError), (2**32, ValueError), ((1,) * 4, ValueError)):
        with pytest.raises(error, match="workgroups"):
            scale.launch(groups, gain=2, source=floats(4), target=floats(4))


def test_uniforms(glsl, device):
    kernel = glsl("""struct Pair { int low; float high; };
                     layout(binding = 0) uniform Given { uint groups; bool self; vec3 v; mat2 m; Pair pair; int a[2]; };
                     layout(binding = 1) buffer Data { float data[6]; };""",
                  "if (i == 0) data = float[](groups, self ? 1 : 0, v.z, m[1][0], pair.high - pair.low, a[1]);",
                  device=device)
    data = np.zeros(6, np.float32)
    given = dict(groups=7, self=True, v=(1, 2, 3), m=floats(2, 2), pair={"high": 1.5, "low": 1}, a=[8, 9], data=data)
    kernel.launch(1, **given)
    assert data.tolist() == [7, 1, 3, 2, 0.5, 9]
    for changes, error, words in [({"groups": 1.5}, TypeError, "uint32.*float"), ({"groups": -1}, ValueError, "-1"),
                                  ({"v": (1, 2)}, ValueError, "takes 3"),
                                  ({"m": np.eye(2)}, TypeError, "float32.*float64"),
                                  ({"pair": {"low": 1}}, TypeError, "high"),
                                  ({"data": floats(7)}, ValueError, "takes 6 elements")]:
        with pytest.raises(error, match=words):
            kernel.launch(1, **given | changes)


@pytest.mark.parametrize("is_resident", [False, True])
def test_padding_and_bools_are_the_packages_business(device, is_resident):
    kernel = kernelc.compile(language="clsl", device=device, source="""
        (define-shader-struct body (mass :float) (at :vec2) (moves :bool))
        (define-shader step-on (:compute :workgroup-size (4))
            (&uniform (points (:array :vec3) :storage :read-write) (bodies (:array body) :storage :read-write)
                      (flags (:array :bool) :storage :read-write))
          (let* ((i (local-invocation-index)) (point (aref points i)) (body (aref bodies i)))
            (setf (aref points i) (vec3 (z point) (y point) (x point))
                  (body-at (aref bodies i)) (* (body-at body) (body-mass body))
                  (body-moves (aref bodies i)) (aref flags i)
                  (aref flags i) (not (aref flags i)))))""").kernels["step_on"]
    bodies = np.array([(i, (1, 2), False) for i in range(4)], [("mass", "f4"), ("at", "f4", 2), ("moves", "?")])
    given = {"points": floats(4, 3), "bodies": bodies, "flags": np.array([True, False, True, True])}
    if is_resident:
        given = {name: kernelc.array(value, device=device) for name, value in given.items()}
    kernel.launch(1, **given)
    points, bodies, flags = map(np.asarray, given.values())
    assert points.tolist() == floats(4, 3)[:, ::-1].tolist()
    assert bodies["at"][3].tolist() == [3, 6] and bodies["moves"].tolist() == [True, False, True, True]
    assert flags.tolist() == [False, True, False, False]
    with pytest.raises(ValueError, match="leave out the padding"):
        kernel.launch(1, **given | {"points": floats(3, 4)})
    with pytest.raises(TypeError, match="mass.*float32"):
        kernel.launch(1, **given | {"bodies": floats(4, 4)})


def test_an_array_of_the_parameters_own_dtype_is_bound_as_it_is(glsl):
    kernel = glsl("layout(binding = 0) buffer P { vec3 points[]; };", "points[i] += 1;")
    points = kernelc.zeros(4, kernel.parameters["points"].dtype)
    kernel.launch(1, points=points)
    assert points.dtype.itemsize == 16 and points.numpy()["value"].tolist() == [[1] * 3] * 4


@pytest.mark.parametrize("element, shape", [(":vec4", (8, 4)), (":bool", (8,)), (":vec3", (8,))])
def test_zeros_of_a_parameters_dtype_have_as_many_elements(element, shape):
    kernel = kernelc.compile(language="clsl", source=f"""
        (define-shader k (:compute) (&uniform (data (:array {element}) :storage :read) (n :uint :storage :read-write))
          (setf n (length data)))""").kernels["k"]
    data, length = kernelc.zeros(8, kernel.parameters["data"].dtype), np.zeros((), np.uint32)
    kernel.launch(1, data=data, n=length)
    assert (data.shape, length) == (shape, 8)


def test_a_header_before_an_open_array(glsl, device):
    kernel = glsl("layout(binding = 0) buffer List { uint count; vec2 items[]; } list;",
                  "if (i == 0) { list.count = list.items.length(); list.items[2].y = 5; }", device=device)
    given = np.zeros((), [("count", "u4"), ("items", "f4", (3, 2))])
    kernel.launch(1, list=given)
    assert given["count"] == 3 and given["items"].ravel().tolist() == [0, 0, 0, 0, 0, 5]


def test_views_and_unused_bindings(glsl, device):
    kernel = glsl("""layout(binding = 0) buffer F { float reals[]; }; layout(binding = 0) buffer U { uint words[]; };
                     layout(binding = 1) buffer Spare { float spare[]; };""",
                  "words[i] = uint(reals[i]);", device=device)
    words = floats(4).view(np.uint32)
    kernel.launch(1, words=words)
    assert words.tolist() == [0, 1, 2, 3]


def test_images(glsl, device):
    kernel = glsl("""layout(binding = 0, r32f) uniform readonly image2D grey;
                     layout(binding = 1, rgba8) uniform image2D colour;""",
                  "imageStore(colour, ivec2(i, 1), vec4(imageLoad(grey, ivec2(i, 0)).x / 255, 0, 0, 1));",
                  device=device)
    colour = np.zeros((2, 4, 4), np.uint8)
    kernel.launch(1, grey=floats(1, 4), colour=colour)
    assert colour[1].tolist() == [[i, 0, 0, 255] for i in range(4)] and not colour[0].any()
    with pytest.raises(ValueError, match=r"\(height, width, 4\)"):
        kernel.launch(1, grey=floats(1, 4), colour=colour[0])


def test_one_array_for_two_parameters(glsl, scale):
    data = floats(4)
    scale.launch(1, gain=2, source=data, target=data)
    assert data.tolist() == [0, 2, 4, 6]
    both = glsl("layout(binding = 0) restrict buffer A { float a[]; }; layout(binding = 1) buffer B { float b[]; };",
                "a[i] = 1; b[i] = 2;")
    with pytest.raises(ValueError, match="share memory"):
        both.launch(1, a=data, b=data[::-1])


def test_the_same_bytes_run_in_place_under_any_shape(glsl):
    chain = glsl("layout(binding = 0) readonly buffer A { float a[]; }; layout(binding = 1) buffer B { float b[]; };",
                 "b[i] = 5; b[i] += a[i];")
    data = floats(4)
    chain.launch(1, a=np.broadcast_to(data.reshape(2, 2), (2, 2)), b=data)
    assert data.tolist() == [10] * 4


def test_one_array_under_two_paddings(glsl):
    views = "layout(binding = 0) buffer A { vec3 a[]; }; layout(binding = 1) buffer B { float b[]; };"
    data = floats(2, 3)
    glsl(views, "if (i == 0) b[0] = b[3] + a[1].y;").launch(1, a=data, b=data)
    assert data.ravel().tolist() == [7, 1, 2, 3, 4, 5]
    for both in (data, kernelc.array(data)):
        with pytest.raises(ValueError, match="share memory"):
            glsl(views, "if (i == 0) { a[0].x = 1; b[5] = 2; }").launch(1, a=both, b=both)


def test_a_resident_array_that_lacks_padding_runs_in_place(glsl):
    data = kernelc.zeros((2, 3))
    glsl("layout(binding = 0) buffer A { vec3 a[]; }; layout(binding = 1) buffer B { vec3 b[]; };",
         "if (i == 0) { a[0] = vec3(1); b[1] = vec3(2); }").launch(1, a=data, b=data)
    assert data.numpy().tolist() == [[1] * 3, [2] * 3]


def test_a_list_is_taken_exactly_or_refused(glsl):
    kernel = glsl("""struct Mixed { int i; float f; }; layout(binding = 0) buffer M { Mixed mixed[]; };
                     layout(binding = 1) buffer W { uint words[]; }; layout(binding = 2) buffer O { uint sum; };""",
                  "if (i == 0) sum = words[1] + mixed[0].i;")
    given = {"mixed": np.ones(1, "i4, f4"), "words": [0, 2**32 - 2], "sum": np.zeros((), np.uint32)}
    kernel.launch(1, **given)
    assert given["sum"] == 2**32 - 1
    for changes, error in (({"mixed": [1, 2.5]}, TypeError), ({"words": [1, 2.5]}, TypeError),
                           ({"words": [1, 2**32]}, ValueError), ({"words": [-1]}, ValueError)):
        with pytest.raises(error, match=next(iter(changes))):
            kernel.launch(1, **given | changes)


def test_what_a_kernel_prints_goes_to_pythons_stdout(device, capsys):
    program = kernelc.compile(source='(define-shader say (:compute) (&uniform (n :int)) (format t "é~a~%" n))',
                              language="clsl", device=device)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        program.kernels["say"].launch(2, n=-3)
    assert capsys.readouterr().out == "é-3\né-3\n"


def test_a_bool_is_true_or_false():
    kernel = kernelc.compile(language="clsl", source="""
        (define-shader k (:compute) (&uniform (on :bool) (data (:array :int) :storage :read-write))
          (setf (aref data 0) (if on 1 2)))""").kernels["k"]
    data = np.zeros(1, np.int32)
    kernel.launch(1, on=np.False_, data=data)
    assert data[0] == 2 and kernel.judge(on=True).verdict == "race-free"
    with pytest.raises(TypeError, match="bool.*str"):
        kernel.launch(1, on="no", data=data)


def test_a_broken_precondition_is_refused():
    program = kernelc.compile(source="(define-shader k (:compute) (&uniform (n :int)) (assume (> n 0)))",
                              language="clsl")
    with pytest.raises(kernelc.DeviceError, match="n = -1"):
        program.kernels["k"].launch(1, n=-1)
