import numpy as np
import pytest

import kernelc

FILL = """
    (define-shader-constant +start+ 1)
    (define-shader-constant +doubles+ nil)
    (define-shader fill-up (:compute :workgroup-size (2))
        (&uniform (step-size :int) (from :int) (out-data (:array :int) :storage :read-write))
      (let ((i (int (local-invocation-index))))
        (setf (aref out-data i) (* (if +doubles+ 2 1) (+ +start+ from (* i step-size))))))
"""


def run_fill(**options):
    data = np.zeros(2, np.int32)
    kernelc.compile(source=FILL, language="clsl", **options).kernels["fill_up"].launch(
        1, step_size=10, from_=100, out_data=data)
    return data.tolist()


def test_names_are_spelt_as_python_can():
    kernels = kernelc.compile(source=FILL, language="lisp").kernels
    assert list(kernels) == ["fill_up"] and kernels["fill-up"] is kernels["FILL_UP"]
    assert list(kernels["fill_up"].parameters) == ["step_size", "from_", "out_data"]
    assert kernels["fill_up"].workgroup_size == (2, 1, 1)
    with pytest.raises(KeyError, match="fill_up"):
        kernels["main"]
    assert run_fill() == [101, 111]


def test_definitions():
    assert run_fill(defines={"+start+": 5, "+doubles+": True}, interpret=True) == [210, 230]


def test_an_indented_text_of_miri():
    program = kernelc.compile(language="miri", threads=(2, 1), source="""
        gpu fn count(data out Array<i32, 2>)
            data[kernel.global_idx.x] = 7
    """)
    data = np.zeros(2, np.int32)
    program.kernels["count"].launch(1, data=data)
    assert data.tolist() == [7, 7]


def test_a_file_with_what_it_includes(tmp_path):
    (tmp_path / "other folder").mkdir()
    (tmp_path / "other folder" / "base.glsl").write_text("const int base = 100;")
    (tmp_path / "é.comp").write_bytes("\ufeff#version 450\r\n".encode() + b"""
        #extension GL_GOOGLE_include_directive : require
        #include "base.glsl"
        layout(constant_id = 3) const int offset = 0;
        layout(binding = 0) buffer Data { int data[]; };
        void main() {
        #if NEGATES
          data[0] = -base - offset;
        #endif
        }""")
    data = np.zeros(1, np.int32)
    for spec in ({3: 5}, {"offset": 5}):
        kernel = kernelc.compile(tmp_path / "é.comp", include=tmp_path / "other folder", spec=spec,
                                 defines={"NEGATES": True}).kernels["main"]
        kernel.launch(1, data=data)
        assert data[0] == -105


def test_spirv_is_read_back(scale):
    kernel = kernelc.compile(source=scale.emit("spirv"), language="spirv").kernels["main"]
    assert [each.kind for each in kernel.parameters.values()].count("storage_buffer") == 2
    assert scale.emit("bundle").startswith(b"KERNELB1")


def test_a_recording_beside_a_module_counts(scale, tmp_path):
    (tmp_path / "scale.spv").write_bytes(scale.emit("spirv"))
    (tmp_path / "scale.pipeline.json").write_text("{")
    with pytest.raises(kernelc.UsageError, match="scale.pipeline.json"):
        kernelc.compile(tmp_path / "scale.spv")


def test_a_refusal_has_the_compilers_text():
    with pytest.raises(kernelc.CompileError, match=r"source.lisp:2:3: error: (?s:.*)2 \|   lost\)"):
        kernelc.compile(source="(define-shader k (:compute) ()\n  lost)", language="clsl")


def test_a_race_is_a_warning_or_else_an_error(glsl):
    racy = ("shared uint cell; layout(binding = 0) buffer D { uint data[]; };", "cell = i; data[i] = cell;")
    with pytest.warns(kernelc.KernelWarning, match="race on cell"):
        glsl(*racy)
    with pytest.raises(kernelc.CompileError, match="race on cell"):
        glsl(*racy, werror=True)


@pytest.mark.parametrize("options, error, words", [
    ({}, TypeError, "a path"),
    ({"source": ""}, TypeError, "language="),
    ({"path": "missing.comp"}, FileNotFoundError, "missing.comp"),
    ({"path": "/dev/zero", "language": "clsl"}, kernelc.UsageError, "64 MiB"),
    ({"source": "", "language": "cobol"}, kernelc.UsageError, "cobol"),
    ({"source": FILL, "language": "clsl", "threads": 0}, kernelc.UsageError, "--threads"),
    ({"source": FILL, "language": "clsl", "passes": "no-such"}, kernelc.UsageError, "no-such"),
    ({"source": FILL, "language": "clsl", "device": "abacus"}, kernelc.Error, "abacus"),
    ({"source": b"\x03\x02\x23\x07", "language": "spirv"}, kernelc.CompileError, "error"),
])
def test_wrong_requests(options, error, words):
    with pytest.raises(error, match=words):
        kernelc.compile(**options)
