import html
import json

import numpy as np
import pytest

import kernelc

pytestmark = pytest.mark.filterwarnings("ignore::kernelc.KernelWarning")

DECLARATIONS = """shared uint run[4]; layout(push_constant) uniform Shape { uint width; };
                  layout(binding = 0) buffer Data { uint data[]; };"""
SWAP = "uint me = gl_LocalInvocationID.x; run[me] = data[i];\n{}\ndata[i] = run[me ^ 1];\nbarrier();"


@pytest.fixture
def swap(glsl):
    return glsl(DECLARATIONS, SWAP.format("barrier();"))


@pytest.fixture
def racy(glsl):
    return glsl(DECLARATIONS, SWAP.format(""))


def iota(count):
    return np.arange(count, dtype=np.uint32)


def test_verdicts(swap, racy):
    assert (swap.verdict, racy.verdict) == ("race-free", "race")
    run, = (memory for memory in racy.judge().memories if memory.verdict == "race")
    assert (run.name, run.space, run.lines) == ("run", "shared", (5, 7))
    assert "--interpret --kernel main --groups" in run.witness and "race on run[" in run.text


def test_a_launch_settles_a_doubt(glsl):
    rows = glsl(DECLARATIONS,
                "uint me = gl_LocalInvocationID.x; if (me < width) data[gl_WorkGroupID.x * width + me]++;")
    assert rows.verdict == "unknown" and "may-wrap" in [memory.reason for memory in rows.judge().memories]
    assert rows.judge(3, width=np.uint32(4), data=kernelc.array(iota(12))).verdict == "race-free"
    assert rows.judge((3, 2), width=4, data=iota(12)).verdict == "race"


def test_barriers_and_hazards(swap):
    assert [(barrier.line, barrier.fate) for barrier in swap.barriers] == [(6, "kept"), (8, "removed")]
    assert swap.hazards == [
        kernelc.Hazard("the write of 'run' at line 5", "the read of 'run' at line 7", (5, 7), False, (6,))]
    assert "6: barrier kept" in swap.explain()
    assert json.loads(swap.explain("json"))["kernels"][0]["verdict"] == "race-free"
    assert swap.explain("html") in html.unescape(swap._repr_html_())


def test_an_inserted_barrier_is_explained(glsl):
    mended = glsl(DECLARATIONS, SWAP.format(""), fix_barriers=True)
    mended.launch(1, width=0, data=iota(4))
    assert mended.verdict == "race-free"
    assert [barrier.fate for barrier in mended.barriers] == ["inserted", "removed"]


def test_a_pipeline_of_ones_own(swap, glsl):
    assert swap.ir("checked").count("kernel.barrier") == 2 and "spirv.module" in swap.ir("spirv")
    text = swap.run_passes("kernel-remove-barriers")
    reread = kernelc.compile(source=text, language="mlir", optimize=False).kernels["main"]
    as_written = glsl(DECLARATIONS, SWAP.format("barrier();"), passes="kernel-simplify")
    for kernel, barriers in ((reread, 3), (as_written, 6)):
        data = iota(12)
        assert kernel.interpret(3, width=0, data=data)["workgroup_barriers"] == barriers
        assert data.tolist() == (iota(12) ^ 1).tolist()


def test_the_named_pipelines(swap):
    assert swap.run_passes("kernel-optimize").count("kernel.barrier") == 1
    assert "spirv.module" in swap.run_passes("kernel.func(kernel-simplify),kernel-to-spirv")
    with pytest.raises(kernelc.UsageError, match="'kernel-check' runs on a module"):
        swap.run_passes("kernel.func(kernel-check)")


def test_the_interpreter_raises_at_a_race_and_goes_on(racy, swap):
    interpreter, data = kernelc.Interpreter(order=3), iota(4)
    for _ in range(2):
        with pytest.raises(kernelc.RaceError, match=r"source.comp:\d:\d+: error: race on run\[(?s:.*) \| "):
            racy.on(interpreter).launch(1, width=0, data=data)
    assert data.tolist() == [0, 1, 2, 3]
    assert swap.on(interpreter).interpret(1, width=0, data=data)["launches"] == 1
    assert data.tolist() == [1, 0, 3, 2]


def test_the_interpreter_sees_parts_of_a_resident_array_overlap(scale):
    data = kernelc.array(np.arange(16), np.float32)
    scale.interpret(1, gain=2, source=data, target=data[4:8])
    assert data.numpy()[3:9].tolist() == [3, 0, 2, 4, 6, 8]
    with pytest.raises(kernelc.RaceError, match="race on"):
        scale.interpret(2, gain=2, source=data, target=data[4:12])


def test_the_interpreters_warnings_and_limit(swap, glsl):
    with pytest.warns(kernelc.KernelWarning, match="index 3 of data is out of range"):
        assert swap.interpret(1, width=0, data=iota(3))["out_of_range"] == 2
    endless = glsl(DECLARATIONS, "while (width == 0) data[i]++;", device=kernelc.Interpreter(step_limit=1000))
    with pytest.raises(kernelc.DeviceError, match="step limit"):
        endless.launch(1, width=0, data=iota(4))


def test_timing_copies_nothing_back(swap):
    data = iota(4)
    assert swap.time(1, width=0, data=data) > 0 and data.tolist() == [0, 1, 2, 3]


def test_tuning_is_kept_and_taken(glsl, tmp_path):
    kernel = glsl(DECLARATIONS, "data[i] += width;", tuning=tmp_path / "kept.tune", time_limit=1)
    data = iota(4096)
    assert b'"tuned"' not in kernel.emit("bundle")
    tuning = kernel.tune(1024, width=2, data=data)
    assert 0 < tuning.milliseconds and "portable" in tuning.log and data[0] == 0
    assert (tmp_path / "kept.tune").exists() and b'"tuned"' in kernel.emit("bundle")
    kernel.launch(1024, width=2, data=data)
    assert (data == iota(4096) + 2).all()


def test_tuning_is_kept_beside_the_source_wherever_python_goes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "idle.lisp").write_text("(define-shader idle (:compute) ())")
    kernel = kernelc.compile("idle.lisp", time_limit=0).kernels["idle"]
    monkeypatch.chdir(tmp_path.parent)
    kernel.tune(1)
    assert (tmp_path / "idle.lisp.tune").exists()
